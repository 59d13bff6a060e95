#ifndef ROOFLINE_MODEL_MINIMUM_H
#define ROOFLINE_MODEL_MINIMUM_H

// The roofs say what probably limits a launch: they take typical data, the
// rated clock, and all that it writes. The minimum time gives the launch the
// benefit of each of those doubts.

#include "model/report/Report.h"

namespace roofline {

/// By array: the bytes of sectors that it reads and writes whatever the data.
using CertainTraffic = std::map<std::string, Traffic>;

/// The time that no run from a cold cache with this work beats.
double minimumSeconds(const Launch &Call, const Counts &Work, Breakdown Detail,
                      const CertainTraffic &Certain, const Gpu &On);

/// The launch's minimum time; for a report that lacks it, its roof time.
inline double minimumSeconds(const LaunchReport &Launch) {
  return Launch.Result.MinimumSeconds.value_or(Launch.lowestRoof().Seconds);
}

} // namespace roofline

#endif
