#include "engine/InputFiles.h"

#include "support/Archive.h"
#include "support/Digest.h"

#include "llvm/Support/Chrono.h"

#include <sys/stat.h>

using namespace llvm;

namespace roofline {

InputFiles::Status InputFiles::statusOf(const std::string &Path) const {
  // The coarsest file systems keep times to two seconds.
  constexpr std::chrono::seconds Settling(3);
  struct stat File = {};
  if (stat(Path.c_str(), &File) != 0)
    return {};
  auto Written = sys::toTimePoint(File.st_mtim.tv_sec, File.st_mtim.tv_nsec);
  // No program can set this one back.
  auto Changed = sys::toTimePoint(File.st_ctim.tv_sec, File.st_ctim.tv_nsec);
  Status Found{true,
               Changed >= Made && Changed <= std::chrono::system_clock::now()};
  if (Changed + Settling < Made)
    Found.Stamp = encode(std::tuple(File.st_dev, File.st_ino, File.st_size,
                                    Written.time_since_epoch().count(),
                                    Changed.time_since_epoch().count()));
  return Found;
}

std::string InputFiles::stamp(const std::string &Path) {
  std::lock_guard Turn(Guard);
  auto [Entry, IsNew] = Stamps.try_emplace(Path);
  if (IsNew)
    Entry->second = statusOf(Path).Stamp;
  return Entry->second;
}

std::string InputFiles::digest(const std::string &Path) {
  std::lock_guard Turn(Guard);
  auto [Entry, IsNew] = Digests.try_emplace(Path);
  if (IsNew)
    Entry->second = digestOf(Path);
  return Entry->second;
}

std::optional<std::vector<InputState>>
InputFiles::record(const FilesRead &Read) {
  std::vector<InputState> States;
  for (const std::string &Path : Read.Found) {
    std::string Digest = digest(Path);
    Status Now = statusOf(Path);
    if (!Now.Exists || Now.IsBeingEdited)
      return std::nullopt;
    States.push_back({std::move(Digest), std::move(Now.Stamp)});
  }
  return States;
}

bool InputFiles::areUnchanged(const FilesRead &Read,
                              ArrayRef<InputState> Then) {
  return llvm::equal(Read.Found, Then,
                     [&](const std::string &Path, const InputState &State) {
                       return (!State.Stamp.empty() &&
                               State.Stamp == stamp(Path)) ||
                              State.Digest == digest(Path);
                     }) &&
         all_of(Read.Absent,
                [&](const std::string &Path) { return digest(Path).empty(); });
}

} // namespace roofline
