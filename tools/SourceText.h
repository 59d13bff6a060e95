#ifndef ROOFLINE_TOOLS_SOURCETEXT_H
#define ROOFLINE_TOOLS_SOURCETEXT_H

#include "support/Input.h"

#include "llvm/Support/MemoryBuffer.h"

#include <map>

namespace roofline {

/// The lines of source files, each read once.
class SourceText {
public:
  /// None if it cannot be read.
  llvm::ArrayRef<llvm::StringRef> linesOf(const std::string &Path);
  /// The UTF-16 units before a place on its line, whose column counts bytes.
  unsigned utf16Offset(const Location &Where);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };
  std::map<std::string, File> Files;
};

} // namespace roofline

#endif
