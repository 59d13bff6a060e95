#ifndef ROOFLINE_TOOLS_MEASURE_MEASURE_H
#define ROOFLINE_TOOLS_MEASURE_MEASURE_H

#include "tools/Exit.h"

namespace roofline {

struct MeasureOptions {
  std::string Output = "gpu.yaml";
  int Device = 0;
};

/// Measures a GPU's ceilings and writes them as a GPU file. On failure, a file
/// that was there stays as it was.
ExitStatus runMeasure(const MeasureOptions &Options);

} // namespace roofline

#endif
