#ifndef ROOFLINE_TOOLS_HTML_LISTING_H
#define ROOFLINE_TOOLS_HTML_LISTING_H

#include "model/Report.h"

#include "llvm/Support/MemoryBuffer.h"

namespace roofline {

/// Writes kernels' source with the work and the findings of each line.
class Listings {
public:
  void write(const KernelReport &Kernel, const LaunchReport &Launch,
             llvm::raw_ostream &Out);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };
  /// None if it cannot be read.
  llvm::ArrayRef<llvm::StringRef> linesOf(const std::string &Path);

  std::map<std::string, File> Files;
};

} // namespace roofline

#endif
