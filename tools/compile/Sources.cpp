#include "tools/compile/Sources.h"

#include "model/settings/Settings.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "tools/compile/BuildFlags.h"
#include "tools/compile/CudaText.h"
#include "tools/compile/GpuCode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace roofline {
namespace {

struct Entry {
  std::string Directory, File, Command;
  std::vector<std::string> Arguments;
};

bool fromJSON(const json::Value &V, Entry &Into, json::Path At) {
  json::ObjectMapper Map(V, At);
  return Map && Map.map("directory", Into.Directory) &&
         Map.map("file", Into.File) &&
         Map.mapOptional("command", Into.Command) &&
         Map.mapOptional("arguments", Into.Arguments);
}

/// The command's words, with those of its response and options files.
Expected<std::vector<std::string>>
wordsOf(const Entry &Command, std::vector<std::string> &ResponseFiles) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  for (const std::string &Word : Command.Arguments)
    Words.push_back(Word.c_str());
  if (Words.empty())
    cl::TokenizeGNUCommandLine(Command.Command, Saver, Words);
  SmallVector<const char *> Given = std::exchange(Words, {});
  for (size_t At = 0; At < Given.size(); ++At) {
    auto [Flag, Files] = StringRef(Given[At]).split('=');
    if (Flag != "--options-file" && Flag != "-optf") {
      Words.push_back(Given[At]);
      continue;
    }
    if (Files.empty() && At + 1 < Given.size())
      Files = Given[++At];
    for (StringRef File : split(Files, ','))
      Words.push_back(Saver.save("@" + File).begin());
  }
  for (StringRef Word : Words)
    if (Word.consume_front("@"))
      ResponseFiles.push_back(absolutePath(Word, Command.Directory));
  if (Error Wrong = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                        .setCurrentDir(Command.Directory)
                        .expandResponseFiles(Words))
    return Wrong;
  for (StringRef Word : Words)
    if (Word.consume_front("@"))
      return inputError("the options file '" +
                        absolutePath(Word, Command.Directory) +
                        "' does not exist");
  return std::vector<std::string>(Words.begin(), Words.end());
}

Expected<std::vector<Entry>> readEntries(const std::string &Path) {
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return inputError(
        "cannot read '" + Path + "': " + Text.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  auto Entries = parseJson<std::vector<Entry>>((*Text)->getBuffer(), "entries");
  if (!Entries)
    return inputError(llvm::toString(Entries.takeError()), {Path});
  return Entries;
}

} // namespace

Expected<std::vector<Compilation>> readCudaEntries(const std::string &Path) {
  Expected<std::vector<Entry>> Entries = readEntries(Path);
  if (!Entries)
    return Entries.takeError();

  std::vector<Compilation> Jobs;
  std::set<std::pair<std::string, std::vector<std::string>>> Seen;
  for (Entry &Command : *Entries) {
    Command.Directory =
        absolutePath(Command.Directory, sys::path::parent_path(Path));
    Compilation Job{absolutePath(Command.File, Command.Directory)};
    std::vector<std::string> Words;
    if (Error Wrong = wordsOf(Command, Job.ResponseFiles).moveInto(Words))
      Job.Defect = llvm::toString(std::move(Wrong));
    BuildFlags Flags = translateCommand(Words, Command.Directory);
    Job.CompilerFlags = std::move(Flags.ForClang);
    Job.DroppedFlags = std::move(Flags.Dropped);
    if ((Flags.NamesCuda || isGpuSource(Job.File) ||
         isCudaByItsText(Job.File,
                         is_contained(Job.CompilerFlags, BuiltAsHip))) &&
        Seen.emplace(Job.File, Job.CompilerFlags).second)
      Jobs.push_back(std::move(Job));
  }
  return Jobs;
}

Expected<std::vector<Compilation>> readDatabase(StringRef BuildFolder) {
  std::string Path = BuildFolder.str();
  if (!sys::fs::is_regular_file(Path))
    Path += "/compile_commands.json";
  Expected<std::vector<Compilation>> Jobs = readCudaEntries(Path);
  if (Jobs && Jobs->empty())
    return inputError("it has no CUDA file", {Path});
  return Jobs;
}

Expected<std::vector<Compilation>> findSources(StringRef BuildFolder,
                                               ArrayRef<std::string> Files) {
  std::vector<Compilation> Jobs;
  if (!BuildFolder.empty())
    if (Error Wrong = readDatabase(BuildFolder).moveInto(Jobs))
      return Wrong;
  for (const std::string &File : Files)
    if (jobsUnder(File, Jobs).empty())
      Jobs.push_back({absolutePath(File)});
  return Jobs;
}

bool isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path[0] == '/');
}

std::vector<Compilation> jobsUnder(StringRef Path,
                                   ArrayRef<Compilation> Database) {
  std::vector<Compilation> Jobs;
  std::string Wanted = realPath(Path);
  copy_if(Database, std::back_inserter(Jobs), [&](const Compilation &Job) {
    return isUnder(realPath(Job.File), Wanted);
  });
  return Jobs;
}

void addTypedFlags(ArrayRef<std::string> Words, Compilation &Job) {
  std::vector<std::string> Expanded;
  if (Error Wrong =
          wordsOf({.Arguments = Words}, Job.ResponseFiles).moveInto(Expanded))
    Job.Defect = llvm::toString(std::move(Wrong));
  BuildFlags Flags = translateFlags(Expanded);
  // The user's architectures replace the build's.
  if (any_of(Flags.ForClang, namesArchitecture))
    erase_if(Job.CompilerFlags, namesArchitecture);
  append_range(Job.CompilerFlags, Flags.ForClang);
  append_range(Job.DroppedFlags, Flags.Dropped);
  if (is_contained(Job.CompilerFlags, BuiltByClang))
    return;
  auto FromEnvironment = [&](StringRef Variable) {
    std::optional<std::string> Text = sys::Process::GetEnv(Variable);
    std::optional<std::vector<std::string>> Added = expectedToOptional(
        wordsOf({.Command = Text.value_or("")}, Job.ResponseFiles));
    return translateAddedFlags(Added.value_or(std::vector<std::string>()))
        .ForClang;
  };
  std::vector<std::string> First = FromEnvironment("NVCC_PREPEND_FLAGS");
  Job.CompilerFlags.insert(Job.CompilerFlags.begin(), First.begin(),
                           First.end());
  append_range(Job.CompilerFlags, FromEnvironment("NVCC_APPEND_FLAGS"));
}

std::string usualGpuFor(ArrayRef<Compilation> Jobs) {
  std::vector<Note> ReportedByEngine;
  ProjectSettings Project =
      settingsFor(Jobs[0].File, Jobs[0].ConfigPath, ReportedByEngine);
  std::vector<GpuCode> Codes;
  for (const Compilation &Job : Jobs)
    append_range(Codes, codesOf(Job.CompilerFlags));
  std::optional<GpuCode> Newest = chooseCode(Codes, std::nullopt);
  if (!Newest || !Project.GpuName.empty())
    return "";
  std::optional<Gpu> Usual = expectedToOptional(
      chooseGpu(Project, "", Jobs[0].GpuFiles, Newest->Real));
  return Usual ? Usual->Name : "";
}

} // namespace roofline
