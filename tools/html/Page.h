#ifndef ROOFLINE_TOOLS_HTML_PAGE_H
#define ROOFLINE_TOOLS_HTML_PAGE_H

// tools/html shows any result as one page. For each GPU it has first the answer
// (Overview.h), then the rooflines, then each kernel (KernelList.h).
//
//   writeHtml(toMixed(Result), GpuFiles, outs());
//
// The cells are those of the text views, and the pictures those of tools/plot.
// All text from users' files passes through escaped().

#include "model/report/AnyReport.h"

namespace roofline {

/// The page has its style, script and pictures inline. If \p Whole is that of a
/// check, its \p Gate comes first.
void writeHtml(const MixedReport &Whole, llvm::ArrayRef<std::string> GpuFiles,
               llvm::raw_ostream &Out, const GateReport *Gate = nullptr);

} // namespace roofline

#endif
