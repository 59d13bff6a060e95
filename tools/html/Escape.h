#ifndef ROOFLINE_TOOLS_HTML_ESCAPE_H
#define ROOFLINE_TOOLS_HTML_ESCAPE_H

#include "tools/Table.h"

#include "llvm/ADT/StringExtras.h"

namespace roofline {

/// For the text or a quoted attribute of HTML or XML. Line breaks stay.
inline std::string escaped(llvm::StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  llvm::ListSeparator Break("\n");
  for (llvm::StringRef Line : llvm::split(Text, '\n'))
    llvm::printHTMLEscaped(printable(Line), Out << Break);
  return Result;
}

} // namespace roofline

#endif
