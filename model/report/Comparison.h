#ifndef ROOFLINE_MODEL_REPORT_COMPARISON_H
#define ROOFLINE_MODEL_REPORT_COMPARISON_H

#include "model/report/Report.h"

namespace roofline {

/// One launch on each GPU of a report.
struct ComparedLaunch {
  const KernelReport *Kernel;
  /// Its place among the kernel's launches.
  size_t Index;
  /// In the order of gpusOf(); null where that GPU's code lacks the launch.
  std::vector<const LaunchReport *> ByGpu;

  /// Whether it is memory-bound on one GPU and compute-bound on another.
  bool flips() const;
};

/// Adds one more GPU's report to \p Into, which gathers the notes of all.
void addGpu(Report Next, bool IsFirst, Report &Into);

/// \p R itself, then its other GPUs.
std::vector<const Report *> gpusOf(const Report &R);
std::vector<ComparedLaunch> compareGpus(const Report &R);

} // namespace roofline

#endif
