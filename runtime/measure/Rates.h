#ifndef ROOFLINE_RUNTIME_MEASURE_RATES_H
#define ROOFLINE_RUNTIME_MEASURE_RATES_H

#include "runtime/measure/Device.h"

namespace roofline::measure {

struct Figure {
  const Benchmark *Of;
  /// In the unit that the benchmark's key names.
  double Value;
  /// 0 if the benchmark reads no global memory.
  size_t WorkingSetBytes = 0;
};

/// Sizes \p Of for the open device, warms it up and takes its best time.
Figure measureFigure(const Benchmark &Of, const DeviceFacts &On);

} // namespace roofline::measure

#endif
