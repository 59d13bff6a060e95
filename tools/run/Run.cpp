#include "tools/run/Run.h"

#include "tools/Exit.h"
#include "tools/compile/Sources.h"
#include "tools/compile/Toolchain.h"
#include "tools/run/TraceFolder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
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
                                     ArrayRef<Compilation> Sources) {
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
  if (Error Wrong = describeSources(Folder, Sources, Options.Compiling))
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

/// Returns a shell's status.
static int cannotRun(StringRef Program, std::error_code Failure) {
  constexpr int NotExecutable = 126, NotFound = 127;
  fail(inputError("cannot run '" + Program + "': " + Failure.message()));
  return Failure == std::errc::no_such_file_or_directory ? NotFound
                                                         : NotExecutable;
}

static bool isMistyped(StringRef Program) {
  if (Program.empty())
    return true;
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  // With no PATH, exec has places of its own to look.
  return Path ? !sys::fs::exists(*Path)
              : sys::Process::GetEnv("PATH").has_value();
}

int runProgram(const RunOptions &Options) {
  if (Options.Program.empty() != Options.PrintsEnvironment)
    return fail(inputError("give either a program after --, as in 'roofline "
                           "run -- ./app', or --print-env"));
  if (Options.Output.empty())
    return fail(inputError("-o needs the name of a folder"));
  // Before the last trace is moved.
  if (!Options.PrintsEnvironment && isMistyped(Options.Program[0]))
    return cannotRun(Options.Program[0],
                     make_error_code(std::errc::no_such_file_or_directory));
  Expected<std::vector<Compilation>> Sources =
      findSources(Options.BuildFolder, Options.Sources);
  if (!Sources)
    return fail(Sources.takeError());
  Expected<Environment> Variables = prepare(Options, *Sources);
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
  return cannotRun(Options.Program[0], errnoAsErrorCode());
}

} // namespace roofline
