#ifndef ROOFLINE_TOOLS_HTML_KERNELLIST_H
#define ROOFLINE_TOOLS_HTML_KERNELLIST_H

#include "tools/SourceText.h"
#include "tools/html/Ranking.h"

namespace roofline {

/// A search box and filters, a table, and each kernel in full.
void writeKernelList(llvm::ArrayRef<RankedKernel> Kernels, bool IsMeasured,
                     SourceText &Sources, Markup &Page);

} // namespace roofline

#endif
