#ifndef ROOFLINE_TOOLS_REPORT_MATCHSOURCES_H
#define ROOFLINE_TOOLS_REPORT_MATCHSOURCES_H

#include "tools/compile/Compilation.h"
#include "tools/import/KernelNames.h"
#include "tools/report/Gather.h"

namespace roofline {

std::vector<KernelName> namesOf(llvm::ArrayRef<KernelReport> Kernels);

/// Gives the launches of a profile the counts of their sources, as far as the
/// names and the shapes tell which those are.
void addStaticCounts(llvm::ArrayRef<Compilation> Jobs,
                     const InputOptions &Options, Report &Profile);

} // namespace roofline

#endif
