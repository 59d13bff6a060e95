#ifndef ROOFLINE_TOOLS_HTML_RANKING_H
#define ROOFLINE_TOOLS_HTML_RANKING_H

#include "model/report/AnyReport.h"
#include "tools/html/Causes.h"

namespace roofline {

/// A kernel's place on the page.
struct RankedKernel {
  const AnyKernel *Kernel;
  /// Its number on the whole page, which links go by.
  size_t Number;
  /// Of all its calls if they are known, and else of one call of each launch.
  /// Nothing if it has no time.
  std::optional<double> Seconds;
  /// None for a measured time.
  CauseGroups Causes;
  /// Whether its time rests on sizes that nobody gave.
  bool IsGuessed = false;
  bool HasCalls = false;

  const KernelInfo &info() const { return infoOf(*Kernel); }
};

/// The most time first. Measured and predicted times are never added up, so
/// where there are both kinds, the predicted ones are taken.
std::vector<RankedKernel> rankKernels(const GpuKernels<AnyKernel> &OnGpu,
                                      size_t FirstNumber);

} // namespace roofline

#endif
