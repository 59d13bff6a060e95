#ifndef ROOFLINE_ENGINE_CACHE_H
#define ROOFLINE_ENGINE_CACHE_H

#include "tools/compile/Compile.h"

#include "llvm/ADT/StringMap.h"

#include <chrono>
#include <mutex>

namespace roofline {

class ClangCommand;

/// The settings and the GPU files that a job goes by; some may be empty.
std::vector<std::string> settingsFilesOf(const Compilation &Job);

/// Reports that stay good while their SourceFiles are unchanged and their
/// AbsentPaths absent. Any number of threads and processes may share a folder,
/// and a fault in it is only a miss.
class Cache {
public:
  explicit Cache(std::string Folder);
  Cache(const Cache &) = delete;
  Cache &operator=(const Cache &) = delete;
  /// Removes the entries that have not been used for longest.
  ~Cache();

  /// Of the command, the settings, the GPU files, the plugin and the compiler.
  std::string keyOf(const Toolchain &Tools, const Compilation &Job,
                    const ClangCommand &Command);
  std::optional<Report> load(const std::string &Key);
  /// Unless a source has changed since the cache was opened.
  void store(const std::string &Key, const Report &Result);

private:
  std::string digest(llvm::StringRef Path);
  std::string digestOfAll(llvm::ArrayRef<std::string> Paths);
  std::string pathOf(const std::string &Key) const;

  std::string Folder;
  std::chrono::system_clock::time_point Opened =
      std::chrono::system_clock::now();
  std::mutex Guard;
  llvm::StringMap<std::string> Digests;
};

} // namespace roofline

#endif
