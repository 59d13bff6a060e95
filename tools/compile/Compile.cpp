#include "tools/compile/Compile.h"

#include "model/report/ReportJson.h"
#include "tools/Table.h"
#include "tools/compile/Cache.h"
#include "tools/compile/ClangCommand.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

#include <mutex>

using namespace llvm;

namespace roofline {

constexpr StringRef ClearLine = "\r\x1b[K";

static void say(const Twine &Text) {
  static std::mutex OneAtATime;
  std::lock_guard Turn(OneAtATime);
  errs() << (errs().is_displayed() ? ClearLine : "") << Text;
}

static Error compileError(const Compilation &Job, StringRef Said) {
  size_t At = Said.find("error: ");
  StringRef First = At == StringRef::npos ? ""
                                          : Said.slice(Said.rfind('\n', At) + 1,
                                                       Said.find('\n', At));
  return inputError("clang could not compile '" + Job.File + "'" +
                    (First.contains("file not found")
                         ? "; give it the flags that it needs after --"
                         : "") +
                    (First.empty() ? "" : " (" + printable(First) + ")"));
}

static Expected<Report> runClang(const Toolchain &Tools, const Compilation &Job,
                                 Cache *Stored) {
  const std::string &File = Job.File;
  if (!Job.Defect.empty())
    return inputError(Job.Defect, {File});
  if (!sys::fs::is_regular_file(File))
    return inputError(
        "'" + File +
        (sys::fs::exists(File) ? "' is not a file" : "' does not exist"));
  ClangCommand Clang;
  if (Error Wrong = Clang.prepare(Tools, Job))
    return Wrong;
  if (Job.Verbose && !Job.DroppedFlags.empty())
    say(File + ": dropped " + shellCommand(Job.DroppedFlags) + "\n");
  std::string Key = Stored ? Stored->keyOf(Tools, Job, Clang) : "";
  if (std::optional<Report> Known = Stored ? Stored->load(Key) : std::nullopt) {
    if (Job.Verbose)
      say(File + ": from the cache\n");
    return std::move(*Known);
  }

  std::vector<std::string> Words =
      Clang.words({"-fsyntax-only", "-fplugin-arg-roofline-json=-"});
  if (Job.Verbose)
    say(shellCommand(Words) + "\n");
  Expected<ProgramResult> Run = runCaptured(Words);
  if (!Run)
    return Run.takeError();
  if (!Run->Errors.empty())
    say(Run->Errors);
  // After an error, the report has the kernels that could still be read.
  if (Run->Status != 0 && (Run->Status != 1 || Run->Output.empty()))
    return compileError(Job, Run->Errors);
  if (Run->Output.empty())
    return inputError("'" + File + "' was not compiled as CUDA device code");
  Expected<Report> Result = readJson(Run->Output);
  if (Result)
    erase(Result->SourceFiles, Clang.macrosPath());
  // A fault may be the machine's, such as a lack of memory.
  if (Result && Stored && Result->Problems.empty())
    Stored->store(Key, *Result);
  return Result;
}

Report compile(const Toolchain &Tools, const Compilation &Job, Cache *Stored) {
  Report Result;
  appendProblems(runClang(Tools, Job, Stored).moveInto(Result),
                 Result.Problems);
  return Result;
}

void forEachJob(ArrayRef<Compilation> Jobs, unsigned Threads,
                function_ref<void(size_t)> Work) {
  constexpr size_t LongestName = 60;
  bool ShowsProgress = Jobs.size() > 1 && errs().is_displayed();
  std::atomic<size_t> Done = 0;
  DefaultThreadPool Pool(hardware_concurrency(Threads));
  for (size_t Index = 0; Index < Jobs.size(); ++Index)
    Pool.async([&, Index] {
      if (ShowsProgress)
        say("[" + utostr(Done) + "/" + utostr(Jobs.size()) + "] " +
            printable(
                sys::path::filename(Jobs[Index].File).take_front(LongestName)));
      Work(Index);
      ++Done;
    });
  Pool.wait();
  if (ShowsProgress)
    say("");
}

std::vector<Report> compileAll(const Toolchain &Tools,
                               ArrayRef<Compilation> Jobs, Cache *Stored,
                               unsigned Threads) {
  std::vector<Report> Parts(Jobs.size());
  forEachJob(Jobs, Threads, [&](size_t Index) {
    Parts[Index] = compile(Tools, Jobs[Index], Stored);
  });
  return Parts;
}

Expected<std::vector<Report>> countLaunches(const Report &Wanted,
                                            std::vector<Compilation> Jobs) {
  Expected<Toolchain> Tools = Toolchain::find(Jobs[0].CompilerFlags, false);
  if (!Tools)
    return Tools.takeError();
  TemporaryFile Launches;
  if (Error Wrong = Launches.write("json", [&](raw_ostream &Out) {
        writeJson(Wanted, Out, HugeCounts::AsStrings);
      }))
    return Wrong;
  for (Compilation &Job : Jobs)
    Job.PluginArguments.push_back("launches=" + Launches.path());
  return compileAll(*Tools, Jobs);
}

} // namespace roofline
