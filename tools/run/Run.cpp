#include "tools/run/Run.h"

#include "tools/Exit.h"
#include "tools/Sources.h"
#include "tools/run/TraceFolder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <filesystem>
#include <unistd.h>

using namespace llvm;

namespace roofline {

constexpr const char *InjectionVariable = "CUDA_INJECTION64_PATH";

using Environment = std::vector<std::pair<const char *, std::string>>;

/// Under a launcher, every rank runs this command on the same folder.
static bool isOneOfManyRanks() {
  return any_of(
      ArrayRef<const char *>{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                             "SLURM_STEP_ID", "LOCAL_RANK"},
      [](const char *Name) { return sys::Process::GetEnv(Name).has_value(); });
}

static std::string loadFailure(const std::string &Library) {
  std::string Reason;
  sys::DynamicLibrary::getLibrary(Library.c_str(), &Reason);
  return Reason;
}

static Expected<Environment> prepare(const RunOptions &Options,
                                     std::vector<Compilation> Sources) {
  std::string Shim = installedPath("lib/libroofline_rt.so");
  if (std::string Other = sys::Process::GetEnv(InjectionVariable).value_or("");
      !Other.empty() && !sys::fs::equivalent(Other, Shim))
    return inputError("another profiler is attached: " +
                      Twine(InjectionVariable) + " is '" + Other + "'");
  if (std::string Reason = loadFailure(Shim); !Reason.empty())
    return inputError(
        "cannot load the shim, which needs the CUDA toolkit's CUPTI: " +
        Reason);
  // The environment may be for another machine.
  if (!Options.PrintsEnvironment && !loadFailure("libcuda.so.1").empty())
    return inputError("there is no NVIDIA driver");

  // The program may change its directory.
  std::string Folder =
      StringRef(
          std::filesystem::absolute(Options.Output).lexically_normal().string())
          .rtrim('/')
          .str();
  if (Error Wrong = prepareTraceFolder(Folder, isOneOfManyRanks()))
    return Wrong;
  if (!Sources.empty())
    if (Error Wrong = describeSources(Folder, std::move(Sources)))
      return Wrong;
  return Environment{{InjectionVariable, Shim}, {TraceVariable, Folder}};
}

static int printEnvironment(Expected<Environment> Variables) {
  if (!Variables)
    return fail(Variables.takeError());
  for (const auto &[Name, Value] : *Variables)
    outs() << "export " << Name << "='" << join(split(Value, '\''), "'\\''")
           << "'\n";
  return Done;
}

int runProgram(const RunOptions &Options) {
  if (Options.Program.empty() != Options.PrintsEnvironment)
    return fail(inputError("give either a program after --, as in 'roofline "
                           "run -- ./app', or --print-env"));
  if (Options.Output.empty())
    return fail(inputError("-o needs the name of a folder"));
  Expected<std::vector<Compilation>> Sources =
      findSources(Options.BuildFolder, Options.Sources);
  if (!Sources)
    return fail(Sources.takeError());
  Expected<Environment> Variables = prepare(Options, std::move(*Sources));
  if (Options.PrintsEnvironment)
    return printEnvironment(std::move(Variables));

  if (!Variables)
    warn({{},
          llvm::toString(Variables.takeError()) +
              "; the program runs without a trace"});
  else
    for (const auto &[Name, Value] : *Variables)
      setenv(Name, Value.c_str(), 1);
  std::vector<char *> Words;
  Words.reserve(Options.Program.size() + 1);
  for (const std::string &Word : Options.Program)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  // The program inherits the signals that were ignored, as under nohup.
  sys::unregisterHandlers();
  execvp(Words[0], Words.data());

  // A shell's statuses.
  constexpr int NotExecutable = 126, NotFound = 127;
  std::error_code Failure = errnoAsErrorCode();
  fail(inputError("cannot run '" + Options.Program[0] +
                  "': " + Failure.message()));
  return Failure == std::errc::no_such_file_or_directory ? NotFound
                                                         : NotExecutable;
}

} // namespace roofline
