#ifndef ROOFLINE_MODEL_MINIMUM_H
#define ROOFLINE_MODEL_MINIMUM_H

// The roofs say what probably limits a launch: they take typical data, the
// rated clock, and all that it writes. The minimum time gives the launch the
// benefit of each of those doubts.

#include "model/report/Report.h"
#include "specs/Ceilings.h"

namespace roofline {

/// The time of a roof at the highest clock.
inline double boostedSeconds(const Roof &Of, const Ceilings &Rates) {
  return Of.Seconds / (Of.Name == Limiter::Dram ? 1 : Rates.Boost);
}

/// By array: the bytes of sectors that it reads and writes whatever the data.
using CertainTraffic = std::map<std::string, Traffic>;

/// The time that no run from a cold cache with this work beats.
double minimumSeconds(const Launch &Call, const Counts &Work, Breakdown Detail,
                      const CertainTraffic &Certain, const Gpu &On);

/// That of a judged launch.
inline double minimumSeconds(const LaunchReport &Launch) {
  return Launch.Result.MinimumSeconds.value_or(Launch.lowestRoof().Seconds);
}

} // namespace roofline

#endif
