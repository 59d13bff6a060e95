#ifndef ROOFLINE_MODEL_TIME_EXPECTEDTIME_H
#define ROOFLINE_MODEL_TIME_EXPECTEDTIME_H

// model/time says how long a launch will probably take from a cold cache, and
// why. The blocks run in waves of as many as the SMs hold (Occupancy.h). A wave
// takes as long as its busiest unit or its warps' longest chain of waits, and
// longer where several of those are close. For
//
//   y[i] = a * x[i] + y[i];   // 1e8 floats on an H100
//
//   Prediction P = predict(Load, H100); // 400 us: dram 94%, memory latency 5%
//
// Workload.h has what passes/ finds out about a launch, and Constants.def every
// number that is not the GPU's own.

#include "model/time/Prediction.h"
#include "model/time/Workload.h"

namespace roofline {

struct TimeConstants {
#define FITTED(Name, Value, Least, Most) double Name = Value;
#define GIVEN(Name, Value) double Name = Value;
#include "model/time/Constants.def"
};

/// The clocks of one wait of each kind.
WaitPath latenciesOf(const Gpu &On, const TimeConstants &With = {});

/// What DRAM needs for a stream of so many bytes.
double dramSeconds(double ReadBytes, double WriteBytes, const Gpu &On,
                   const TimeConstants &With = {});

/// Leaves the range empty.
Prediction predict(const Workload &Load, const Gpu &On,
                   const TimeConstants &With = {});

/// With the range, and never below \p MinimumSeconds. The range is wider if
/// guesses about data decide the work.
Prediction predictWithRange(const Workload &Load, const Gpu &On,
                            double MinimumSeconds, bool RestsOnData);

} // namespace roofline

#endif
