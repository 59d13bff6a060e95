#ifndef ROOFLINE_TOOLS_HTML_OVERVIEW_H
#define ROOFLINE_TOOLS_HTML_OVERVIEW_H

#include "tools/html/Ranking.h"

namespace roofline {

/// Where the time goes, and the three things most worth fixing.
void writeOverview(const GpuKernels<AnyKernel> &OnGpu,
                   llvm::ArrayRef<RankedKernel> Kernels, Markup &Page);

} // namespace roofline

#endif
