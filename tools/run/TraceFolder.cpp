#include "tools/run/TraceFolder.h"

#include "format/KernelName.h"
#include "format/TraceFormat.h"
#include "tools/Exit.h"
#include "tools/run/Manifest.h"

#include "llvm/Support/FormatVariadic.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace roofline {

static bool holdsOnlyATrace(const fs::path &Folder) {
  std::error_code Failure;
  for (const fs::directory_entry &Entry :
       fs::directory_iterator(Folder, Failure))
    if (fs::path Name = Entry.path().filename();
        !Entry.is_regular_file() ||
        (Name.extension() != TraceExtension && Name != ParametersFile &&
         Name != ManifestFile))
      return false;
  return !Failure;
}

Error prepareTraceFolder(const std::string &Folder, bool Joins) {
  std::error_code Failure;
  if (!Joins && fs::exists(Folder, Failure) &&
      !(fs::is_directory(Folder) && fs::is_empty(Folder, Failure))) {
    std::string Old = Folder + ".old";
    for (const std::string &Taken : {Folder, Old})
      if (fs::exists(Taken, Failure) && !holdsOnlyATrace(Taken))
        return inputError("'" + Taken +
                          "' is not a trace folder, and is left alone");
    fs::remove_all(Old, Failure);
    if (!Failure)
      fs::rename(Folder, Old, Failure);
  }
  if (!Failure)
    fs::create_directories(Folder, Failure);
  return Failure ? inputError("cannot write the trace to '" + Folder +
                              "': " + Failure.message())
                 : Error::success();
}

/// All that decide the counts, and the others as far as they are few.
static std::string scalarLines(const KernelReport &Kernel) {
  constexpr int64_t MostOthers = 32;
  std::string Lines;
  int64_t Others = 0;
  for (const Parameter &Each : Kernel.Parameters)
    if (Each.DecidesCounts || ++Others <= MostOthers)
      Lines += formatv("scalar {0} {1} {2} {3} {4} {5}{6}\n", Each.Type,
                       Each.Bytes, Each.Index, Each.Offset, Each.PackedOffset,
                       Each.DecidesCounts ? '=' : '~', Each.Name);
  return Lines;
}

Error describeSources(const std::string &Folder,
                      std::vector<Compilation> Sources) {
  Expected<Toolchain> Tools = Toolchain::find(Sources[0].CompilerFlags, false);
  if (!Tools)
    return Tools.takeError();
  if (constexpr size_t Many = 10; Sources.size() >= Many)
    WithColor::note(errs(), "roofline")
        << "parsing " << Sources.size()
        << " CUDA files before the program starts\n";
  for (Compilation &Job : Sources)
    Job.PluginArguments = {"parameters"};

  // A name with two layouts gets none, since either could be the wrong one.
  std::map<std::string, std::set<std::string>> Layouts;
  std::vector<RecordedSource> Recorded;
  for (auto [Job, Part] : zip(Sources, compileAll(*Tools, Sources))) {
    for (const Note &Problem : Part.Problems)
      warn(Problem);
    RecordedSource &Source = Recorded.emplace_back(RecordedSource{Job});
    for (const std::string &Path : Part.SourceFiles)
      Source.Digests[Path] = digestOf(Path);
    for (const KernelReport &Kernel : Part.Kernels)
      Layouts[Source.Kernels.emplace_back(portableKernelName(Kernel.Symbol))]
          .insert(scalarLines(Kernel));
  }
  if (Error Wrong = writeManifest(Folder, Recorded))
    return Wrong;
  return writeToOutput(Folder + "/" + ParametersFile, [&](raw_ostream &Out) {
    Out << ParametersMagic << ' ' << TraceVersion << '\n';
    for (const auto &[Name, Lines] : Layouts)
      if (Lines.size() == 1)
        Out << "kernel " << Name << '\n' << *Lines.begin();
    return Error::success();
  });
}

} // namespace roofline
