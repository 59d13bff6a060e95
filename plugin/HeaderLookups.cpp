#include "plugin/HeaderLookups.h"

#include "engine/FileModel.h"

#include "clang/Basic/FileSystemStatCache.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"

using namespace clang;

namespace roofline {

/// Clang asks its stat cache once for each path, whatever the reason.
class HeaderLookups::Recorder : public FileSystemStatCache {
public:
  HeaderLookups Seen;

private:
  std::error_code getStat(StringRef Path, llvm::vfs::Status &Status,
                          bool IsFile, std::unique_ptr<llvm::vfs::File> *File,
                          llvm::vfs::FileSystem &Files) override {
    std::error_code Failure = get(Path, Status, IsFile, File, nullptr, Files);
    if (Failure == std::errc::no_such_file_or_directory)
      Seen.Absent.insert(Path.str());
    else if (!Failure && IsFile)
      Seen.Found.insert(Path.str());
    return Failure;
  }
};

const HeaderLookups &HeaderLookups::watch(CompilerInstance &Compiler) {
  auto Watcher = std::make_unique<Recorder>();
  HeaderLookups &Seen = Watcher->Seen;
  // Clang has already dropped the missing folders from its search.
  for (const auto &Folder : Compiler.getHeaderSearchOpts().UserEntries) {
    if (!llvm::sys::fs::exists(Folder.Path))
      Seen.Absent.insert(Folder.Path);
    if (Folder.Group != frontend::Quoted && Folder.Group != frontend::Angled)
      Seen.SystemFolders.push_back(Folder.Path + "/");
  }
  Compiler.getFileManager().setStatCache(std::move(Watcher));
  return Seen;
}

static std::set<std::string> filesRead(const SourceManager &Sources,
                                       bool WithSystem) {
  std::set<std::string> Paths;
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index)
    if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
        Entry.isFile() &&
        (WithSystem || !isSystem(Entry.getFile().getFileCharacteristic())))
      if (OptionalFileEntryRef File =
              Entry.getFile().getContentCache().OrigEntry)
        Paths.insert(File->getName().str());
  return Paths;
}

void HeaderLookups::addTo(FilesRead &Read, const SourceManager &Sources) const {
  // Some were opened before the watch began.
  Read.Found.merge(filesRead(Sources, /*WithSystem=*/true));
  Read.Found.insert(Found.begin(), Found.end());
  Read.Absent.insert(Absent.begin(), Absent.end());
}

bool HeaderLookups::isInSystemFolder(const std::string &Path) const {
  return llvm::any_of(SystemFolders, [&](const std::string &Folder) {
    return Path.starts_with(Folder);
  });
}

std::vector<std::string> HeaderLookups::absentFromUserFolders() const {
  std::vector<std::string> Paths;
  llvm::copy_if(
      Absent, std::back_inserter(Paths),
      [&](const std::string &Path) { return !isInSystemFolder(Path); });
  return Paths;
}

std::vector<std::string> userFilesRead(const SourceManager &Sources) {
  std::set<std::string> Paths = filesRead(Sources, /*WithSystem=*/false);
  return {Paths.begin(), Paths.end()};
}

} // namespace roofline
