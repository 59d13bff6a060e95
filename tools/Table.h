#ifndef ROOFLINE_TOOLS_TABLE_H
#define ROOFLINE_TOOLS_TABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace roofline {

using Row = std::vector<std::string>;

/// Valid UTF-8 with no control characters, which a terminal would obey.
std::string printable(llvm::StringRef Text);

/// \p Alignment has an 'l' or an 'r' for each column.
void printTable(llvm::ArrayRef<Row> Rows, llvm::StringRef Alignment,
                llvm::raw_ostream &Out);

} // namespace roofline

#endif
