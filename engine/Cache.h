#ifndef ROOFLINE_ENGINE_CACHE_H
#define ROOFLINE_ENGINE_CACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <optional>
#include <string>

namespace roofline {

/// A folder of models and answers. Any number of threads and processes may
/// share it, and a fault in it is only a miss. Its files hold the user's code,
/// so only their owner can read them.
class Cache {
public:
  /// An entry is found only by the same builds of these \p Programs.
  Cache(std::string Folder, llvm::ArrayRef<std::string> Programs);
  Cache(const Cache &) = delete;
  Cache &operator=(const Cache &) = delete;
  /// Removes the entries that have not been used for longest.
  ~Cache();

  struct Entry {
    llvm::StringRef Contents;
    std::unique_ptr<llvm::MemoryBuffer> Owner;
  };

  /// A key may be any bytes.
  std::optional<Entry> load(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, llvm::StringRef Contents) const;

private:
  std::string nameOf(llvm::StringRef Key) const;

  std::string Folder, Version;
};

} // namespace roofline

#endif
