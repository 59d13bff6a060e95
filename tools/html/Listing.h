#ifndef ROOFLINE_TOOLS_HTML_LISTING_H
#define ROOFLINE_TOOLS_HTML_LISTING_H

#include "model/report/Report.h"
#include "tools/SourceText.h"

namespace roofline {

/// Writes a kernel's source with the work and the findings of each line.
void writeListing(const KernelInfo &Kernel, const LaunchReport &Launch,
                  SourceText &Sources, llvm::raw_ostream &Out);

} // namespace roofline

#endif
