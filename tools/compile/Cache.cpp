#include "tools/compile/Cache.h"

#include "model/report/ReportJson.h"
#include "model/settings/SettingsFiles.h"
#include "support/Digest.h"
#include "support/Output.h"
#include "tools/compile/ClangCommand.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace roofline {

std::vector<std::string> settingsFilesOf(const Compilation &Job) {
  return settingsFilesOf(Job.File, Job.ConfigPath, Job.GpuFiles);
}

Cache::Cache(std::string Folder) : Folder(std::move(Folder)) {
  std::ignore = sys::fs::create_directories(this->Folder);
}

Cache::~Cache() {
  constexpr std::chrono::days Unused{30};
  CachePruningPolicy Policy;
  Policy.Expiration = Unused;
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  Policy.MaxSizeBytes = uint64_t{2} << 30;
  pruneCache(Folder, Policy);
}

/// LLVM prunes only the files with this prefix.
std::string Cache::pathOf(const std::string &Key) const {
  return Folder + "/llvmcache-" + Key;
}

std::string Cache::digest(StringRef Path) {
  std::lock_guard Turn(Guard);
  auto [Entry, IsNew] = Digests.try_emplace(Path);
  if (IsNew)
    Entry->second = digestOf(Path);
  return Entry->second;
}

std::string Cache::digestOfAll(ArrayRef<std::string> Paths) {
  std::string All;
  for (const std::string &Path : Paths)
    All.append(digest(Path)).append(" ");
  return digestOfText(All);
}

std::string Cache::keyOf(const Toolchain &Tools, const Compilation &Job,
                         const ClangCommand &Command) {
  std::vector<std::string> Files = settingsFilesOf(Job);
  std::string Text = ROOFLINE_VERSION + Command.identity() + join(Files, ":");
  append_values(Files, Tools.Plugin, Tools.Clang);
  for (const char *Variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    Text += sys::Process::GetEnv(Variable).value_or("-");
  for (StringRef Argument : Job.PluginArguments)
    if (Argument.consume_front("pins="))
      // Its path is soon another file's, so the digest is not kept.
      Text += digestOf(Argument);
  return digestOfText(Text + digestOfAll(Files));
}

// An entry is the digest of its sources on one line, then the report.
std::optional<Report> Cache::load(const std::string &Key) {
  auto Entry = MemoryBuffer::getFile(pathOf(Key));
  if (!Entry)
    return std::nullopt;
  auto [Digest, Text] = (*Entry)->getBuffer().split('\n');
  std::optional<Report> Known = expectedToOptional(readJson(Text));
  if (!Known || digestOfAll(Known->SourceFiles) != Digest ||
      any_of(Known->AbsentPaths,
             [&](const std::string &Path) { return !digest(Path).empty(); }))
    return std::nullopt;
  return Known;
}

void Cache::store(const std::string &Key, const Report &Result) {
  std::string Text = digestOfAll(Result.SourceFiles) + "\n";
  for (const std::string &Path : Result.SourceFiles)
    if (sys::fs::file_status Status;
        sys::fs::status(Path, Status) ||
        (Status.getLastModificationTime() >= Opened &&
         Status.getLastModificationTime() <= std::chrono::system_clock::now()))
      return;
  raw_string_ostream Out(Text);
  writeJson(Result, Out, HugeCounts::AsStrings);
  consumeError(writeFile(pathOf(Key), Text));
}

} // namespace roofline
