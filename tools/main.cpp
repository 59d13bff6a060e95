#include "support/LlvmVersions.h"
#include "tools/StandardStreams.h"
#include "tools/analyze/Analyze.h"
#include "tools/calc/Calc.h"
#include "tools/check/Check.h"
#include "tools/clangd/Clangd.h"
#include "tools/complete/Complete.h"
#include "tools/flags/Flags.h"
#include "tools/measure/Measure.h"
#include "tools/plot/Plot.h"
#include "tools/predict/Predict.h"
#include "tools/profile/Profile.h"
#include "tools/report/ReportCommand.h"
#include "tools/run/Run.h"
#include "tools/tune/Tune.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

#include <CLI/CLI.hpp>

using namespace roofline;

static void addFormat(CLI::App &Command, std::string &Format,
                      const std::vector<std::string> &Known = {"text", "json",
                                                               "html"}) {
  Command.add_option("--format", Format, "Output format (default: text)")
      ->check(CLI::IsMember(Known));
}

static void addGpuFiles(CLI::App &Command, std::vector<std::string> &Files) {
  Command
      .add_option("--gpu-file", Files, "Add or override a GPU from a YAML file")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

static void addArgs(CLI::App &Command, std::vector<std::string> &Args) {
  Command
      .add_option("--arg", Args,
                  "A parameter, a member of one, or a device variable")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

static void addBuild(CLI::App &Command, std::string &BuildFolder) {
  Command
      .add_option("-p", BuildFolder, "The folder with compile_commands.json")
      ->type_name("BUILD_DIR");
}

static void addGpus(CLI::App &Command, std::vector<std::string> &Names,
                    const char *Help) {
  Command.add_option("-g,--gpu", Names, Help)
      ->type_name("NAME[,NAME...]")
      ->delimiter(',')
      ->allow_extra_args(false);
}

static void addConfig(CLI::App &Command, std::string &ConfigPath) {
  Command
      .add_option("--config", ConfigPath,
                  "Settings (default: the nearest .roofline.yaml)")
      ->type_name("FILE");
}

static void addCompiling(CLI::App &Command, CompileOptions &Into) {
  Command
      .add_option("-j,--jobs", Into.Threads,
                  "Files at once (default: all cores)")
      ->type_name("N");
  Command
      .add_option("--cache-dir", Into.CacheFolder,
                  "The cache (default: ~/.cache/roofline)")
      ->type_name("DIR");
  Command.add_flag("--no-cache", Into.SkipsCache,
                   "Neither read nor write the cache");
  Command.add_flag(
      "--builtin-headers", Into.BuiltinHeaders,
      "Use the small built-in CUDA headers even if there is a toolkit");
  Command.add_flag("--no-ptxas", Into.SkipsPtxas,
                   "Estimate registers and spills even if there is a toolkit");
  Command.add_flag(
      "-v,--verbose", Into.Verbose,
      "Show the compiler commands, and the flags that were dropped");
}

static CLI::App &addAnalyze(CLI::App &App, AnalyzeOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "analyze",
      "Count the kernels in CUDA files and place them on a roofline");
  Command.add_option("FILE", Into.Files,
                     "CUDA sources; compiler flags follow --");
  addBuild(Command, Into.BuildFolder);
  addGpus(Command, Into.GpuNames, "GPU, or several to compare (default: H100)");
  addGpuFiles(Command, Into.GpuFiles);
  Command
      .add_option("--kernel", Into.KernelName, "Only the kernels of this name")
      ->type_name("NAME");
  Command.add_option("--grid", Into.Grid, "Blocks")->type_name("X[,Y,Z]");
  Command.add_option("--block", Into.Block, "Threads per block")
      ->type_name("X[,Y,Z]");
  Command
      .add_option("--shared", Into.SharedBytes,
                  "Dynamic shared memory per block")
      ->type_name("BYTES");
  addArgs(Command, Into.Args);
  Command.add_flag("--explain", Into.Explains,
                   "Show the causes of the time, the roofs, the work by array "
                   "and by line, and advice");
  addFormat(Command, Into.Format);
  Command.add_flag(
      "--library-kernels", Into.LibraryKernels,
      "Include the kernels of CUB, Thrust, CUTLASS and system headers");
  addConfig(Command, Into.ConfigPath);
  addCompiling(Command, Into.Compiling);
  Command.footer("Example:\n  roofline analyze k.cu --gpu A100 --kernel saxpy "
                 "--arg n=1e8 -- -Iinclude");
  return Command;
}

static CLI::App &addTune(CLI::App &App, TuneOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "tune", "Rank a kernel's block sizes and macro values by expected time");
  Command
      .add_option("FILE", Into.File, "A CUDA source; compiler flags follow --")
      ->required();
  addBuild(Command, Into.BuildFolder);
  Command.add_option("-g,--gpu", Into.GpuName, "GPU (default: H100)")
      ->type_name("NAME");
  addGpuFiles(Command, Into.GpuFiles);
  Command
      .add_option("--kernel", Into.KernelName,
                  "The kernel, if there are several")
      ->type_name("NAME");
  Command
      .add_option("-D,--define", Into.Macros, "The values to try for a macro")
      ->type_name("NAME=A,B,...")
      ->allow_extra_args(false);
  Command
      .add_option(
          "--block", Into.Blocks,
          "A block to try (default: the usual sizes, or with -D the source's)")
      ->type_name("X[,Y,Z]")
      ->allow_extra_args(false);
  Command
      .add_option("--grid", Into.Grid,
                  "Blocks, such as 'n/(block.x*TILE)' (default: what keeps the "
                  "problem)")
      ->type_name("X[,Y,Z]");
  Command
      .add_option("--shared", Into.SharedBytes,
                  "Dynamic shared memory per block")
      ->type_name("BYTES");
  addArgs(Command, Into.Args);
  Command.add_option("--top", Into.Shown, "Rows to show (default: 20)")
      ->check(CLI::Range(1, 10000))
      ->type_name("N");
  addFormat(Command, Into.Format, {"text", "json"});
  addConfig(Command, Into.ConfigPath);
  addCompiling(Command, Into.Compiling);
  Command.footer("Example:\n  roofline tune k.cu --kernel gemm -D TILE=8,16,32 "
                 "--block TILE,TILE");
  return Command;
}

static CLI::App &addCheck(CLI::App &App, CheckOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "check", "Fail if a kernel has become worse than its baseline");
  Command.add_option(
      "FILE", Into.Files,
      "Only these sources, folders or headers; compiler flags follow --");
  addBuild(Command, Into.BuildFolder);
  addGpus(Command, Into.GpuNames,
          "GPUs (default: those of the settings or the baseline)");
  addGpuFiles(Command, Into.GpuFiles);
  Command
      .add_option("--baseline", Into.BaselinePath,
                  "The baseline (default: .roofline-baseline.json)")
      ->type_name("FILE");
  Command.add_flag("--update-baseline", Into.UpdatesBaseline,
                   "Accept what there is now, and write it down");
  Command
      .add_option("--tolerance", Into.Tolerance,
                  "How far a figure may rise (default: 5%)")
      ->type_name("SHARE");
  addFormat(Command, Into.Format,
            {"text", "json", "sarif", "markdown", "github", "html"});
  Command
      .add_option(
          "--since", Into.Revision,
          "Only the files that a change since this git revision reaches")
      ->type_name("REV");
  Command
      .add_option("--trace", Into.Traces,
                  "Judge the launches that 'predict' or 'run' recorded")
      ->type_name("TRACE")
      ->allow_extra_args(false);
  Command.add_option("--shard", Into.Shard, "Only part I of N, from 1")
      ->type_name("I/N");
  Command
      .add_flag("--merge", Into.Merges,
                "The FILEs are JSON reports of check, to judge as one")
      ->excludes("-p", "--since", "--shard", "--gpu", "--trace");
  addConfig(Command, Into.ConfigPath);
  addCompiling(Command, Into.Compiling);
  Command.footer("Example:\n  roofline check -p build --update-baseline\n  "
                 "roofline check -p build --since origin/main --format github");
  return Command;
}

static void addCalc(CLI::App &App, CalcOptions &Into) {
  CLI::App &Command =
      *App.add_subcommand("calc", "Set a timed run against a GPU's roofline");
  Command.add_option("-g,--gpu", Into.GpuName, "GPU")->type_name("NAME");
  addGpuFiles(Command, Into.GpuFiles);
  Command.add_option("-b,--bytes", Into.Bytes, "Bytes moved to and from DRAM")
      ->type_name("NUMBER");
  Command.add_option("-f,--flops", Into.Flops, "Floating-point operations")
      ->type_name("NUMBER");
  Command.add_option("-t,--time-ms", Into.TimeMs, "Time in milliseconds")
      ->type_name("NUMBER");
  Command
      .add_option("-d,--dtype", Into.DataType,
                  "Precision (default: fp16, which means the tensor peak)")
      ->type_name("NAME");
  addFormat(Command, Into.Format, {"text", "json"});
  Command.add_flag("--list-gpus", Into.ListGpus, "List the known GPUs");
  Command.footer("Example:\n  roofline calc --gpu H100 --bytes 2e9 --flops 1e9 "
                 "--time-ms 0.8 --dtype fp32");
}

static void addSources(CLI::App &Command, std::string &BuildFolder,
                       std::vector<std::string> &Files) {
  addBuild(Command, BuildFolder);
  Command.add_option("--source", Files, "A CUDA file that needs no flags")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

static CLI::App &addRun(CLI::App &App, RunOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "run",
      "Run the program that follows --, and record the times of its kernels");
  addSources(Command, Into.BuildFolder, Into.Sources);
  Command
      .add_option("-o,--output", Into.Output,
                  "The trace's folder (default: roofline.trace)")
      ->type_name("TRACE");
  Command.add_flag(
      "--print-env", Into.PrintsEnvironment,
      "Prepare the folder, and print the variables that turn tracing on");
  addCompiling(Command, Into.Compiling);
  Command.footer("Example:\n  roofline run -p build -- ./app");
  return Command;
}

static CLI::App &addPredict(CLI::App &App, PredictOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "predict", "Run a program with no GPU, and say where a GPU's time would "
                 "go");
  Command.add_option("FILE", Into.Files,
                     "Sources to build the program from; its arguments follow "
                     "--. With none, the program follows --.");
  addSources(Command, Into.BuildFolder, Into.Sources);
  addGpus(Command, Into.GpuNames,
          "GPU, or several to compare (default: the build's, or H100)");
  addGpuFiles(Command, Into.GpuFiles);
  auto AddFlags = [&](const char *Name, std::vector<std::string> &Values,
                      const char *Type, const char *Help) {
    Command.add_option(Name, Values, Help)
        ->type_name(Type)
        ->allow_extra_args(false);
  };
  AddFlags("-I", Into.IncludeFolders, "DIR", "A folder of headers");
  AddFlags("-D", Into.Macros, "NAME[=VALUE]", "A macro");
  AddFlags("-l", Into.Libraries, "NAME", "A library to link");
  AddFlags("-X", Into.OtherFlags, "FLAG",
           "Any other flag of nvcc, as in -X --use_fast_math");
  Command
      .add_option("-o,--output", Into.Output, "Keep the trace in this folder")
      ->type_name("TRACE");
  Command.add_flag("--save", Into.Saves,
                   "Save each kernel's main launches for the compiler, the "
                   "editor and check");
  Command
      .add_option("--max-launches", Into.MostLaunches,
                  "Stop each process after this many (default: 2000000, or "
                  "20000 that follow read-backs)")
      ->check(CLI::Range(int64_t{1}, INT64_MAX))
      ->type_name("N");
  Command
      .add_option("--results", Into.Results,
                  "What the floats and doubles that kernels would write are "
                  "read back as (default: 0)")
      ->check(CLI::Range(-1e30, 1e30))
      ->type_name("NUMBER");
  Command
      .add_option("--devices", Into.Devices,
                  "The GPUs that the program sees (default: 1)")
      ->check(CLI::Range(1, 64))
      ->type_name("N");
  addFormat(Command, Into.Format);
  addConfig(Command, Into.ConfigPath);
  addCompiling(Command, Into.Compiling);
  Command.footer("Example:\n  roofline predict app.cu --gpu A100 -- input\n  "
                 "roofline predict -p build --gpu H100 -- ./app input");
  return Command;
}

static void addInputs(CLI::App &Command, InputOptions &Into) {
  Command.add_option("FILE", Into.Paths,
                     "Traces, profilers' files, CUDA sources or JSON reports "
                     "(default: roofline.trace); compiler flags follow --");
  addSources(Command, Into.BuildFolder, Into.Sources);
  addArgs(Command, Into.Args);
  Command
      .add_option("-g,--gpu", Into.GpuName, "GPU (default: that of the files)")
      ->type_name("NAME");
  addGpuFiles(Command, Into.GpuFiles);
  addCompiling(Command, Into.Compiling);
}

static CLI::App &addReport(CLI::App &App, ReportOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "report", "Set a trace or a profile against each kernel's roofs");
  addInputs(Command, Into);
  addFormat(Command, Into.Format,
            {"text", "json", "html", "sarif", "markdown", "github"});
  Command.footer("Example:\n  roofline report ncu.csv -p build --format html > "
                 "report.html");
  return Command;
}

static CLI::App &addPlot(CLI::App &App, PlotOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "plot", "Draw a roofline from profiles, traces or sources");
  addInputs(Command, Into);
  Command
      .add_flag("--autodetect", Into.DetectsGpu, "Ask nvidia-smi for the GPU")
      ->excludes("--gpu");
  Command
      .add_option("--mode", Into.Mode,
                  "The roofline (default: flop, or instruction with --events)")
      ->check(CLI::IsMember({"flop", "instruction"}));
  Command
      .add_option("--roofline-type", Into.Type,
                  "hierarchical shows every level of memory (default: multi)")
      ->check(CLI::IsMember({"hierarchical", "multi"}));
  Command
      .add_option("--profiler",
                  "Not needed: files are recognised by their content")
      ->check(CLI::IsMember({"ncu", "nvprof"}));
  Command.add_option("--timing", Into.Timing, "A file with times")
      ->type_name("FILE");
  Command.add_option("--events", Into.Events, "A file with instruction counts")
      ->type_name("FILE");
  Command.add_option("--metrics", Into.Metrics, "A file with other counters")
      ->type_name("FILE");
  Command.add_option("--kernels", Into.Kernels, "Only these kernels")
      ->type_name("NAME");
  Command.add_option("--memories", Into.Memories, "The levels that get points")
      ->check(CLI::IsMember({"l1", "l2", "hbm", "dram"}))
      ->delimiter(',');
  Command
      .add_option("--precisions", Into.Precisions,
                  "The ceilings (default: fp32 and those of the kernels)")
      ->type_name("NAME")
      ->delimiter(',');
  Command
      .add_option("-o,--out", Into.Output,
                  "A .png, .svg or .pdf file (default: roofline.png)")
      ->type_name("FILE");
  Command.add_option("--title", Into.Title, "The picture's title");
  Command.footer(
      "Example:\n  roofline plot ncu.csv --gpu A100 --out roofline.pdf");
  return Command;
}

static CLI::App &addProfile(CLI::App &App, ProfileOptions &Into) {
  CLI::App &Command =
      *App.add_subcommand("profile", "Run the program that follows -- under "
                                     "ncu, with the metrics of a roofline");
  Command.add_option("--mode", Into.Mode, "The roofline (default: flop)")
      ->check(CLI::IsMember({"flop", "instruction"}));
  Command.add_option("-g,--gpu", Into.GpuName, "GPU (default: the one here)")
      ->type_name("NAME");
  addGpuFiles(Command, Into.GpuFiles);
  Command
      .add_option("--kernel", Into.KernelPattern,
                  "Only the kernels whose names match")
      ->type_name("REGEX");
  Command
      .add_option("--launch-count", Into.LaunchCount,
                  "Stop profiling after this many launches")
      ->type_name("N");
  Command
      .add_option("-o,--output", Into.Output,
                  "The file (default: roofline.csv)")
      ->type_name("FILE");
  Command.add_flag("--dry-run", Into.IsDryRun,
                   "Print the command, and run nothing");
  Command.footer("Example:\n  roofline profile --mode instruction -- ./app");
  return Command;
}

static CLI::App &addMeasure(CLI::App &App, MeasureOptions &Into) {
  CLI::App &Command = *App.add_subcommand(
      "measure", "Measure a GPU's ceilings, and write them as a GPU file");
  Command
      .add_option("-o,--output", Into.Output, "The file (default: gpu.yaml)")
      ->type_name("FILE");
  Command.add_option("--device", Into.Device, "The GPU's number (default: 0)")
      ->type_name("N");
  Command.footer("Example:\n  roofline measure -o gpu.yaml");
  return Command;
}

static std::vector<CommandSyntax> syntaxOf(const CLI::App &App) {
  std::vector<CommandSyntax> Commands;
  for (const CLI::App *Command : App.get_subcommands(
           [](const CLI::App *Each) { return !Each->get_group().empty(); })) {
    Commands.push_back({Command->get_name()});
    for (const CLI::Option *Option : Command->get_options()) {
      FlagSyntax &Flag = Commands.back().Flags.emplace_back();
      for (const std::string &Name : Option->get_lnames())
        Flag.Names.push_back("--" + Name);
      for (const std::string &Name : Option->get_snames())
        Flag.Names.push_back("-" + Name);
      Flag.TakesValue = Option->get_items_expected_max() != 0;
      // CLI11 keeps the choices only in the type's name, as TEXT:{a,b}.
      std::string Type = Option->get_type_name();
      if (llvm::StringRef List = llvm::StringRef(Type).split('{').second;
          List.consume_back("}"))
        for (llvm::StringRef Value : llvm::split(List, ','))
          Flag.Values.emplace_back(Value);
    }
  }
  return Commands;
}

/// Nothing if the command is another, or if it asks for our help.
static std::optional<std::vector<std::string>> clangdFlags(int Argc,
                                                           char **Argv) {
  std::vector<std::string> Words(Argv + 1, Argv + Argc);
  if (llvm::sys::path::filename(Argv[0]).contains("clangd"))
    return Words;
  if (Words.empty() || Words[0] != "clangd" ||
      llvm::is_contained(Words, "--help") || llvm::is_contained(Words, "-h"))
    return std::nullopt;
  Words.erase(Words.begin());
  return Words;
}

static int run(int Argc, char **Argv) {
  if (std::optional<std::vector<std::string>> Flags = clangdFlags(Argc, Argv)) {
    if constexpr (ROOFLINE_HAS_LSP)
      return runClangd(*Flags);
    return fail(inputError("'roofline clangd' needs a build with LLVM 22"));
  }
  CLI::App App("Counts FLOPs and bytes in CUDA kernels, with no GPU.",
               "roofline");
  App.set_version_flag("--version", "roofline " ROOFLINE_VERSION);
  App.require_subcommand(1);
  App.footer("Example:\n  roofline analyze k.cu");
  AnalyzeOptions Analyze;
  CalcOptions Calc;
  CLI::App &AnalyzeCommand = addAnalyze(App, Analyze);
  TuneOptions Tune;
  CLI::App &TuneCommand = addTune(App, Tune);
  PredictOptions Predict;
  CLI::App &PredictCommand = addPredict(App, Predict);
  addCalc(App, Calc);
  CheckOptions Check;
  CLI::App &CheckCommand = addCheck(App, Check);
  RunOptions Run;
  ReportOptions Times;
  CLI::App &RunCommand = addRun(App, Run),
           &ReportCommand = addReport(App, Times);
  PlotOptions Plot;
  CLI::App &PlotCommand = addPlot(App, Plot);
  ProfileOptions Profile;
  CLI::App &ProfileCommand = addProfile(App, Profile);
  MeasureOptions Measure;
  CLI::App &MeasureCommand = addMeasure(App, Measure);
  CLI::App &FlagsCommand = *App.add_subcommand(
      "flags", "Print the clang flags that load the plugin and find CUDA");
  FlagsCommand.footer(
      "Example:\n  clang++-22 $(roofline flags) --cuda-gpu-arch=sm_90 -c k.cu");

  App.add_subcommand("clangd", "Run clangd for an editor, and add the findings")
      ->allow_extras()
      ->footer("All flags go to clangd, which is ROOFLINE_CLANGD or the one on "
               "PATH.\n\nExample:\n  roofline clangd "
               "--compile-commands-dir=build");

  CLI::App &CompleteCommand =
      *App.add_subcommand("complete", "For shells")->group("");

  char **End = Argv + Argc;
  char **Separator = std::find(Argv, End, llvm::StringRef("--"));
  if (Separator != End)
    Run.Program = Profile.Program = Predict.Command = Check.CompilerFlags =
        Analyze.CompilerFlags = Tune.CompilerFlags = Times.CompilerFlags =
            Plot.CompilerFlags = {Separator + 1, End};
  try {
    App.parse(static_cast<int>(Separator - Argv), Argv);
  } catch (const CLI::ParseError &Usage) {
    std::ostringstream Help;
    int Status = App.exit(Usage, Help);
    llvm::outs() << Help.str();
    return Status == 0 ? Done : BadInput;
  }
  if (CompleteCommand.parsed()) {
    for (const std::string &Word : complete(syntaxOf(App), Run.Program))
      llvm::outs() << Word << '\n';
    return Done;
  }
  if (TuneCommand.parsed())
    return runTune(Tune);
  if (PredictCommand.parsed())
    return runPredict(Predict);
  if (CheckCommand.parsed())
    return runCheck(Check);
  if (RunCommand.parsed())
    return runProgram(Run);
  if (ReportCommand.parsed())
    return runReport(Times);
  if (PlotCommand.parsed())
    return runPlot(Plot);
  if (ProfileCommand.parsed())
    return runProfile(Profile);
  if (MeasureCommand.parsed())
    return runMeasure(Measure);
  if (FlagsCommand.parsed())
    return printFlags();
  return AnalyzeCommand.parsed() ? runAnalyze(Analyze) : runCalc(Calc);
}

int main(int Argc, char **Argv) {
  llvm::InitLLVM Process(Argc, Argv);
  guardStandardStreams();
  try {
    return closeStandardStreams(run(Argc, Argv));
  } catch (const std::exception &Fault) {
    return closeStandardStreams(fail(llvm::createStringError(Fault.what())));
  }
}
