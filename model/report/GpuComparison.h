#ifndef ROOFLINE_MODEL_REPORT_GPUCOMPARISON_H
#define ROOFLINE_MODEL_REPORT_GPUCOMPARISON_H

#include "model/report/MultiGpuReport.h"

namespace roofline {

/// One launch on each GPU of a report.
struct ComparedLaunch {
  const KernelReport *Kernel;
  /// Its place among the kernel's launches.
  size_t Index;
  /// In the report's order; null where that GPU's code lacks the launch.
  std::vector<const LaunchReport *> ByGpu;

  /// Whether it is memory-bound on one GPU and compute-bound on another.
  bool flips() const;
};

std::vector<ComparedLaunch> compareGpus(const StaticReport &R);

} // namespace roofline

#endif
