#ifndef ROOFLINE_TOOLS_IMPORT_CSV_H
#define ROOFLINE_TOOLS_IMPORT_CSV_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace roofline {

/// Splits one record at a time, so that a stray quote in a program's output
/// cannot swallow the table below it. Debian and conda-forge have no library
/// for this in common.
class CsvSplitter {
public:
  /// Starts a record. False if a quoted cell is still open at the line's end.
  bool begin(llvm::StringRef Line, char Between);
  /// Goes on with such a record.
  bool resume(llvm::StringRef Line);
  /// The finished cells, trimmed.
  llvm::ArrayRef<std::string> cells() const { return {Cells.data(), Used}; }

private:
  char Delimiter = ',';
  bool IsInQuotes = false;
  std::string Cell;
  /// Kept between records, for their storage.
  std::vector<std::string> Cells;
  size_t Used = 0;
};

} // namespace roofline

#endif
