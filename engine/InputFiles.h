#ifndef ROOFLINE_ENGINE_INPUTFILES_H
#define ROOFLINE_ENGINE_INPUTFILES_H

#include "engine/FileModel.h"

#include "llvm/ADT/StringMap.h"

#include <chrono>
#include <mutex>

namespace roofline {

/// A file as it was when a model was made from it.
struct InputState {
  std::string Digest;
  /// Its inode, size and times, which spare reading it again. Empty if it had
  /// changed so lately that a further change might not show in them.
  std::string Stamp;
};

/// Tells whether a stored model is stale. It looks at each file once, so it
/// must be made before any parse that it records. Any number of threads may use
/// it.
class InputFiles {
public:
  /// One for each file that was found. Nothing if one has changed since this
  /// was made, as clang may then have read another text.
  std::optional<std::vector<InputState>> record(const FilesRead &Read);
  bool areUnchanged(const FilesRead &Read, llvm::ArrayRef<InputState> Then);

private:
  struct Status {
    bool Exists = false, IsBeingEdited = false;
    std::string Stamp;
  };
  Status statusOf(const std::string &Path) const;
  std::string stamp(const std::string &Path);
  std::string digest(const std::string &Path);

  std::chrono::system_clock::time_point Made = std::chrono::system_clock::now();
  std::mutex Guard;
  llvm::StringMap<std::string> Stamps, Digests;
};

} // namespace roofline

#endif
