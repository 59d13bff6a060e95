#include "support/Output.h"

#include "support/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <filesystem>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace roofline {

std::error_code writeAll(int Descriptor, StringRef Contents) {
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Contents;
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure;
}

/// The file at the end of \p Path's links, which need not exist. Nothing if a
/// rename would destroy it, or miss it: /dev/stdout leads to an open file.
static std::optional<fs::path> replaceableFile(fs::path Path) {
  constexpr int MostLinks = 40;
  std::error_code Failure;
  if (fs::exists(Path, Failure) && !fs::is_regular_file(Path, Failure))
    return std::nullopt;
  for (int Links = 0; fs::is_symlink(Path, Failure); ++Links) {
    fs::path Folder =
        fs::canonical(fs::absolute(Path, Failure).parent_path(), Failure);
    if (Links == MostLinks || Folder.string().starts_with("/proc/"))
      return std::nullopt;
    Path = Folder / fs::read_symlink(Path, Failure);
  }
  return Path;
}

static std::error_code
writeInPlace(StringRef Path, StringRef Contents,
             sys::fs::CreationDisposition Opening = sys::fs::CD_OpenExisting) {
  int File = -1;
  if (std::error_code Failure =
          sys::fs::openFileForWrite(Path, File, Opening, sys::fs::OF_Append))
    return Failure;
  std::error_code Failure = writeAll(File, Contents);
  close(File);
  return Failure;
}

namespace {
enum class Purpose : uint8_t { Result, Cache, Trial };
} // namespace

/// Writes a draft beside \p Target, and then renames or removes it.
static std::error_code replace(const fs::path &Target, StringRef Contents,
                               Purpose For) {
  // Writing past the limit would raise a signal that ends the compiler.
  if (rlimit Limit{};
      getrlimit(RLIMIT_FSIZE, &Limit) == 0 && Contents.size() > Limit.rlim_cur)
    return make_error_code(std::errc::file_too_large);
  std::string Draft = Target.parent_path() /
                      (".roofline-" + utostr(getpid()) + "-" +
                       utohexstr(sys::Process::GetRandomNumber()) + ".tmp");
  int File = -1;
  if (std::error_code Failure = sys::fs::openFileForWrite(
          Draft, File, sys::fs::CD_CreateNew, sys::fs::OF_None,
          For == Purpose::Cache ? 0600 : 0666))
    return Failure;
  sys::RemoveFileOnSignal(Draft);
  if (ErrorOr<sys::fs::perms> Old = sys::fs::getPermissions(Target.string()))
    std::ignore = sys::fs::setPermissions(File, *Old);
  std::error_code Failure = writeAll(File, Contents);
  // A network's file system may tell of a full disk only now.
  if (!Failure && For != Purpose::Cache && fsync(File) != 0)
    Failure = errnoAsErrorCode();
  close(File);
  if (!Failure && For != Purpose::Trial)
    Failure = sys::fs::rename(Draft, Target.string());
  std::ignore = sys::fs::remove(Draft);
  sys::DontRemoveFileOnSignal(Draft);
  return Failure;
}

static Error outcome(StringRef Path, std::error_code Failure) {
  return Failure
             ? inputError("cannot write '" + Path + "': " + Failure.message())
             : Error::success();
}

Error writeFile(StringRef Path, StringRef Contents) {
  if (Path == "-")
    return outcome(Path, writeAll(STDOUT_FILENO, Contents));
  std::optional<fs::path> Target = replaceableFile(Path.str());
  return outcome(Path, Target ? replace(*Target, Contents, Purpose::Result)
                              : writeInPlace(Path, Contents));
}

Error appendToFile(StringRef Path, StringRef Contents) {
  return outcome(Path, writeInPlace(Path, Contents, sys::fs::CD_OpenAlways));
}

Error writeCacheFile(StringRef Path, StringRef Contents) {
  return outcome(Path, replace(Path.str(), Contents, Purpose::Cache));
}

Error checkWritable(StringRef Path) {
  if (sys::fs::is_directory(Path))
    return outcome(Path, make_error_code(std::errc::is_a_directory));
  std::optional<fs::path> Target = replaceableFile(Path.str());
  return Target && Path != "-"
             ? outcome(Path, replace(*Target, "\n", Purpose::Trial))
             : Error::success();
}

} // namespace roofline
