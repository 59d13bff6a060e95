#include "tools/analyze/Analyze.h"

#include "model/report/Comparison.h"
#include "model/report/ReportJson.h"
#include "tools/analyze/ComparisonView.h"
#include "tools/analyze/TextView.h"
#include "tools/compile/JoinFiles.h"
#include "tools/compile/Sources.h"
#include "tools/html/Page.h"

using namespace llvm;

namespace roofline {

/// Catches mistakes in the flags before any compiler runs.
static Error checkOptions(const AnalyzeOptions &Options) {
  LaunchShape Shape;
  Error Wrong = Error::success();
  auto Check = [&](Error Next) {
    Wrong = joinErrors(std::move(Wrong), std::move(Next));
  };
  if (!Options.Grid.empty())
    Check(Shape.setGrid(Options.Grid));
  if (!Options.Block.empty())
    Check(Shape.setBlock(Options.Block));
  for (const std::string &Assignment : Options.Args)
    Check(Shape.setArg(Assignment));
  return Wrong;
}

static Expected<std::vector<Compilation>>
jobsFor(const AnalyzeOptions &Options) {
  std::vector<std::string> Arguments{"kernel=" + Options.KernelName,
                                     "grid=" + Options.Grid,
                                     "block=" + Options.Block};
  for (const std::string &Assignment : Options.Args)
    Arguments.push_back("arg=" + Assignment);
  if (Options.LibraryKernels)
    Arguments.emplace_back("library-kernels");
  if (Options.Explains)
    Arguments.emplace_back("explain");

  std::vector<Compilation> Database, Jobs;
  if (!Options.BuildFolder.empty())
    if (Error Wrong = readDatabase(Options.BuildFolder).moveInto(Database))
      return Wrong;
  for (const std::string &File : Options.Files) {
    std::vector<Compilation> Listed = jobsUnder(File, Database);
    append_range(Jobs,
                 Listed.empty() ? std::vector{Compilation{File}} : Listed);
  }
  if (Options.Files.empty())
    Jobs = std::move(Database);
  if (Jobs.empty())
    return inputError("give a FILE, or a build with -p");
  for (Compilation &Job : Jobs) {
    addTypedFlags(Options.CompilerFlags, Job);
    Job.ConfigPath = Options.ConfigPath;
    Job.GpuFiles = Options.GpuFiles;
    Job.PluginArguments = Arguments;
    Job.Verbose = Options.Verbose;
  }
  return Jobs;
}

static void checkKernelName(StringRef Name, Report &Whole) {
  if (!Name.empty() && Whole.Kernels.empty() && Whole.Problems.empty())
    Whole.Problems.push_back(
        {{},
         "there is no kernel '" + Name.str() + "'" +
             suggestion(Name, SmallVector<StringRef>(Whole.Skipped.begin(),
                                                     Whole.Skipped.end()))});
}

/// Each GPU gets a compile of its own, since the code may differ by
/// architecture.
static Report analyzeFiles(const Toolchain &Tools,
                           ArrayRef<Compilation> Sources,
                           const AnalyzeOptions &Options) {
  std::vector<std::string> Gpus = Options.GpuNames;
  if (Gpus.empty())
    Gpus = {Options.BuildFolder.empty() ? "" : usualGpuFor(Sources)};
  std::vector<Compilation> Jobs;
  for (const std::string &GpuName : Gpus)
    for (const Compilation &Source : Sources)
      Jobs.emplace_back(Source).GpuName = GpuName;
  std::vector<Report> Parts = compileAll(Tools, Jobs);

  Report Whole;
  std::set<std::string> Seen;
  for (size_t At = 0, Files = Sources.size(); At < Parts.size(); At += Files) {
    Report Next = joinFiles(MutableArrayRef(Parts).slice(At, Files),
                            ArrayRef(Jobs).slice(At, Files));
    checkKernelName(Options.KernelName, Next);
    if (Next.GpuName.empty() || Seen.insert(Next.GpuName).second)
      addGpu(std::move(Next), Whole.GpuName.empty(), Whole);
  }
  return Whole;
}

static void printText(const Report &Whole, bool Explains) {
  if (Whole.OtherGpus.empty()) {
    printReport(Whole, Explains, outs());
  } else {
    printComparison(Whole, outs());
    if (Explains)
      for (const Report *OnGpu : gpusOf(Whole))
        printReport(*OnGpu, true, outs() << '\n');
  }
  printFindings(Whole, outs());
}

ExitStatus runAnalyze(const AnalyzeOptions &Options) {
  if (Error Wrong = checkOptions(Options))
    return fail(std::move(Wrong));
  Expected<std::vector<Compilation>> Sources = jobsFor(Options);
  if (!Sources)
    return fail(Sources.takeError());
  Expected<Toolchain> Tools =
      Toolchain::find(Sources->front().CompilerFlags, Options.BuiltinHeaders);
  if (!Tools)
    return fail(Tools.takeError());

  Report Whole = analyzeFiles(*Tools, *Sources, Options);
  // With no GPU name, no file got as far as its kernels.
  if (!Whole.GpuName.empty() && Options.Format == "json")
    writeJson(Whole, outs());
  else if (!Whole.GpuName.empty() && Options.Format == "html")
    writeHtml(Whole, Options.GpuFiles, outs());
  else if (!Whole.Kernels.empty() || Whole.Problems.empty())
    printText(Whole, Options.Explains);
  return finish(Whole);
}

} // namespace roofline
