#ifndef ROOFLINE_TOOLS_REPORT_MATCHSOURCES_H
#define ROOFLINE_TOOLS_REPORT_MATCHSOURCES_H

#include "tools/compile/Compilation.h"
#include "tools/import/KernelNames.h"
#include "tools/report/Gather.h"

namespace roofline {

template <typename KernelT>
std::vector<KernelName> namesOf(const std::vector<KernelT> &Kernels) {
  std::vector<KernelName> Names;
  Names.reserve(Kernels.size());
  for (const KernelInfo &Kernel : Kernels)
    Names.emplace_back(Kernel.Symbol);
  return Names;
}

/// Gives the launches of a profile the counts of their sources, as far as the
/// names and the shapes tell which those are.
void addStaticCounts(llvm::ArrayRef<Compilation> Jobs,
                     const InputOptions &Options,
                     GpuReport<MeasuredKernel> &Profile);

} // namespace roofline

#endif
