#ifndef ROOFLINE_TOOLS_IMPORT_TABLES_H
#define ROOFLINE_TOOLS_IMPORT_TABLES_H

#include "support/Input.h"
#include "tools/import/Header.h"

#include "llvm/Support/MemoryBuffer.h"

namespace roofline {

/// Is called for the tables in a profiler's output.
class TableListener {
public:
  virtual ~TableListener() = default;
  /// A line that starts with two equals signs.
  virtual void log(llvm::StringRef, unsigned) {}
  /// The last line has no end, and no quote to show that it is whole.
  virtual void cutShort(unsigned) {}
  /// \p Of has the units of the row below it, if there was one. \p IsFirst is
  /// set for the first row under a header that differs from the last.
  virtual llvm::Error row(Header &Of, llvm::ArrayRef<std::string> Cells,
                          unsigned Line, bool IsFirst) = 0;
};

/// Finds the tables about kernels among log lines and program output. It is an
/// error if there is none.
llvm::Error scanTables(llvm::MemoryBuffer &File, TableListener &Listener);

} // namespace roofline

#endif
