#include "tools/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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

std::string absolute(StringRef Path, StringRef Directory) {
  SmallString<256> Full(Path);
  sys::path::make_absolute(Directory, Full);
  sys::path::remove_dots(Full);
  return Full.str().str();
}

struct KeptFlag {
  StringRef Spelling, ForClang;
  bool TakesPath;
};

constexpr KeptFlag FlagsWithValues[] = {{"--include-path", "-I", true},
                                        {"--system-include", "-isystem", true},
                                        {"--pre-include", "-include", true},
                                        {"--define-macro", "-D", false},
                                        {"--std", "-std=", false},
                                        {"-std", "-std=", false},
                                        {"-isystem", "-isystem", true},
                                        {"-iquote", "-iquote", true},
                                        {"-include", "-include", true},
                                        {"-I", "-I", true},
                                        {"-D", "-D", false},
                                        {"-U", "-U", false}};

/// The command's words, with those of its response and options files.
Expected<std::vector<std::string>> wordsOf(const Entry &Command) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  for (const std::string &Word : Command.Arguments)
    Words.push_back(Word.c_str());
  if (Words.empty())
    cl::TokenizeGNUCommandLine(Command.Command, Saver, Words);
  for (size_t At = 0; At < Words.size(); ++At)
    if (StringRef Word = Words[At]; Word.consume_front("--options-file="))
      Words[At] = Saver.save("@" + Word).data();
    else if (is_contained({"--options-file", "-optf"}, Word) &&
             At + 1 < Words.size())
      Words[At + 1] = Saver.save("@" + Twine(Words[At + 1])).data();
  if (Error Wrong = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                        .setCurrentDir(Command.Directory)
                        .expandResponseFiles(Words))
    return Wrong;
  return std::vector<std::string>(Words.begin(), Words.end());
}

std::vector<std::string> flagsForClang(ArrayRef<std::string> Words,
                                       StringRef Directory) {
  std::vector<std::string> Flags;
  for (size_t At = 1; At < Words.size(); ++At) {
    StringRef Word = Words[At];
    if (is_contained({"-use_fast_math", "--use_fast_math", "-ffast-math"},
                     Word))
      Flags.emplace_back("-ffast-math");
    if (is_contained(
            {"-rdc=true", "--relocatable-device-code=true", "-dc", "-fgpu-rdc"},
            Word))
      Flags.emplace_back("-fgpu-rdc");
    const auto *Kept = find_if(FlagsWithValues, [&](const KeptFlag &Flag) {
      return Word.starts_with(Flag.Spelling) && !Word.starts_with("-stdlib");
    });
    if (Kept == std::end(FlagsWithValues))
      continue;
    StringRef Value = Word.drop_front(Kept->Spelling.size());
    if (!Value.consume_front("=") && Value.empty() && At + 1 < Words.size())
      Value = Words[++At];
    Flags.push_back(Kept->ForClang.str() + (Kept->TakesPath
                                                ? absolute(Value, Directory)
                                                : Value.str()));
  }
  return Flags;
}

bool isCuda(const Entry &Command, ArrayRef<std::string> Words) {
  std::string Line = " " + join(Words, " ") + " ";
  return Command.File.ends_with(".cu") ||
         any_of(
             ArrayRef<StringRef>{" -x cu ", " -x=cu ", " -x cuda ", " -xcuda "},
             [&](StringRef Flag) { return StringRef(Line).contains(Flag); });
}

Expected<std::vector<Compilation>> readDatabase(StringRef BuildFolder,
                                                StringRef Here) {
  std::string Path = BuildFolder.str();
  if (!sys::fs::is_regular_file(Path))
    Path += "/compile_commands.json";
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return inputError(
        "cannot read '" + Path + "': " + Text.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  StringRef Json = (*Text)->getBuffer();
  Json.consume_front("\xEF\xBB\xBF");
  auto Entries = json::parse<std::vector<Entry>>(Json, "entries");
  if (!Entries)
    return inputError(llvm::toString(Entries.takeError()), {Path});

  std::vector<Compilation> Jobs;
  std::set<std::pair<std::string, std::vector<std::string>>> Seen;
  for (Entry &Command : *Entries) {
    Command.Directory = absolute(Command.Directory,
                                 sys::path::parent_path(absolute(Path, Here)));
    Expected<std::vector<std::string>> Words = wordsOf(Command);
    if (!Words)
      return inputError(llvm::toString(Words.takeError()), {Path});
    Compilation Job{absolute(Command.File, Command.Directory),
                    flagsForClang(*Words, Command.Directory)};
    if (isCuda(Command, *Words) &&
        Seen.emplace(Job.File, Job.CompilerFlags).second)
      Jobs.push_back(std::move(Job));
  }
  if (Jobs.empty())
    return inputError("it has no CUDA file", {Path});
  return Jobs;
}

} // namespace

Expected<std::vector<Compilation>> findSources(StringRef BuildFolder,
                                               ArrayRef<std::string> Files) {
  SmallString<256> Here;
  if (std::error_code Code = sys::fs::current_path(Here))
    return errorCodeToError(Code);
  std::vector<Compilation> Jobs;
  if (!BuildFolder.empty())
    if (Error Wrong = readDatabase(BuildFolder, Here).moveInto(Jobs))
      return Wrong;
  for (const std::string &File : Files)
    Jobs.push_back({absolute(File, Here)});
  return Jobs;
}

} // namespace roofline
