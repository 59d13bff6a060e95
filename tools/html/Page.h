#ifndef ROOFLINE_TOOLS_HTML_PAGE_H
#define ROOFLINE_TOOLS_HTML_PAGE_H

// tools/html shows any result as one page: for each GPU the rooflines, a table
// of kernels, and each kernel's source with the work of each line.
//
//   writeHtml(toMixed(Result), GpuFiles, outs());
//
// The cells are those of the text views, and the pictures those of tools/plot.
// All text from users' files passes through escaped().

#include "model/report/AnyReport.h"
#include "tools/Table.h"

namespace roofline {

/// A table for the top of a page. Its first row is the header.
struct TopTable {
  std::string Title;
  std::vector<Row> Rows;
};

/// The page has its style, script and pictures inline.
void writeHtml(const MixedReport &Whole, llvm::ArrayRef<std::string> GpuFiles,
               llvm::raw_ostream &Out, llvm::ArrayRef<TopTable> TopTables = {});

} // namespace roofline

#endif
