#ifndef ROOFLINE_TOOLS_HTML_KERNELVIEW_H
#define ROOFLINE_TOOLS_HTML_KERNELVIEW_H

#include "model/report/AnyReport.h"
#include "tools/SourceText.h"
#include "tools/html/Markup.h"

namespace roofline {

/// Its findings, and for each launch the causes of its time, its traffic, its
/// occupancy and its source.
void writeKernel(const AnyKernel &Kernel, SourceText &Sources, Markup &Page);

/// A finding's message and notes, under \p Heading.
void writeFinding(const Finding &Found, llvm::StringRef Heading, Markup &Page);

} // namespace roofline

#endif
