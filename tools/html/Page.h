#ifndef ROOFLINE_TOOLS_HTML_PAGE_H
#define ROOFLINE_TOOLS_HTML_PAGE_H

#include "model/report/Report.h"
#include "tools/Table.h"

namespace roofline {

/// A table for the top of a page. Its first row is the header.
struct Lead {
  std::string Title;
  std::vector<Row> Rows;
};

/// One file that needs no other.
void writeHtml(const Report &Whole, llvm::ArrayRef<std::string> GpuFiles,
               llvm::raw_ostream &Out, llvm::ArrayRef<Lead> Leads = {});

} // namespace roofline

#endif
