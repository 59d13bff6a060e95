#ifndef ROOFLINE_TOOLS_REPORT_MATCHSOURCES_H
#define ROOFLINE_TOOLS_REPORT_MATCHSOURCES_H

#include "tools/compile/Compile.h"
#include "tools/import/KernelNames.h"

namespace roofline {

std::vector<KernelName> namesOf(llvm::ArrayRef<KernelReport> Kernels);

/// Gives the launches of a profile the counts of their sources, as far as the
/// names and the shapes tell which those are.
void addStaticCounts(llvm::ArrayRef<Compilation> Jobs, Report &Profile);

} // namespace roofline

#endif
