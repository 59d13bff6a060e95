#ifndef ROOFLINE_TOOLS_CLANGD_DIGESTS_H
#define ROOFLINE_TOOLS_CLANGD_DIGESTS_H

#include "tools/clangd/Document.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

namespace roofline {

/// Tells cheaply whether files have changed, in the editor or on disk.
class Digests {
public:
  /// Of the editor's text if the file is open. Empty if it does not exist.
  std::string current(llvm::StringRef Path, const Documents &Open);
  std::string saved(llvm::StringRef Path);

private:
  struct Entry {
    std::string RealPath, Saved, Edited;
    std::tuple<llvm::sys::TimePoint<>, uint64_t, llvm::sys::fs::UniqueID> Stamp;
    std::shared_ptr<const Document> Version;
  };
  llvm::StringMap<Entry> Known;
};

} // namespace roofline

#endif
