#include "tools/analyze/Analyze.h"

#include "model/Comparison.h"
#include "model/ReportJson.h"
#include "tools/Compile.h"
#include "tools/analyze/ComparisonView.h"
#include "tools/analyze/TextView.h"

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

static Compilation compilationOf(const std::string &File,
                                 const std::string &GpuName,
                                 const AnalyzeOptions &Options) {
  std::vector<std::string> Arguments{"kernel=" + Options.KernelName,
                                     "grid=" + Options.Grid,
                                     "block=" + Options.Block};
  for (const std::string &Assignment : Options.Args)
    Arguments.push_back("arg=" + Assignment);
  if (Options.LibraryKernels)
    Arguments.emplace_back("library-kernels");
  if (Options.Explains)
    Arguments.emplace_back("explain");
  return {File,
          Options.CompilerFlags,
          GpuName,
          Options.ConfigPath,
          Options.GpuFiles,
          Arguments,
          Options.Verbose};
}

/// A kernel in a header that several files include is listed once.
static void merge(Report Part, Report &Into,
                  std::map<std::pair<Location, std::string>, size_t> &Places) {
  if (Into.GpuName.empty()) {
    Into.GpuName = Part.GpuName;
    Into.GpuChoice = Part.GpuChoice;
  }
  for (KernelReport &Kernel : Part.Kernels) {
    auto [Place, IsNew] =
        Places.try_emplace({Kernel.Where, Kernel.Symbol}, Into.Kernels.size());
    if (IsNew) {
      Into.Kernels.push_back(std::move(Kernel));
      continue;
    }
    KernelReport &Earlier = Into.Kernels[Place->second];
    for (LaunchReport &Launch : Kernel.Launches)
      if (none_of(Earlier.Launches, [&](const LaunchReport &Other) {
            return Other.Call.isSameAs(Launch.Call);
          }))
        Earlier.Launches.push_back(std::move(Launch));
    for (Finding &Found : Kernel.Findings)
      if (none_of(Earlier.Findings, [&](const Finding &Other) {
            return Other.Rule == Found.Rule && Other.Where == Found.Where;
          }))
        Earlier.Findings.push_back(std::move(Found));
  }
  append_range(Into.Skipped, Part.Skipped);
  append_range(Into.Problems, Part.Problems);
}

/// Joins one GPU's reports, one for each file.
static Report joinFiles(MutableArrayRef<Report> Parts,
                        const AnalyzeOptions &Options) {
  Report Whole;
  std::map<std::pair<Location, std::string>, size_t> Places;
  for (auto [File, Part] : zip(Options.Files, Parts)) {
    if (!Whole.GpuName.empty() && !Part.GpuName.empty() &&
        Part.GpuName != Whole.GpuName)
      Whole.Problems.push_back({{File},
                                "its settings name " + Part.GpuName + ", not " +
                                    Whole.GpuName + "; choose one with --gpu"});
    else
      merge(std::move(Part), Whole, Places);
  }
  if (!Options.KernelName.empty() && Whole.Kernels.empty() &&
      Whole.Problems.empty())
    Whole.Problems.push_back(
        {{},
         "there is no kernel '" + Options.KernelName + "'" +
             suggestion(Options.KernelName,
                        SmallVector<StringRef>(Whole.Skipped.begin(),
                                               Whole.Skipped.end()))});
  return Whole;
}

/// Each GPU gets a compile of its own, since the code may differ by
/// architecture.
static Report analyzeFiles(const Toolchain &Tools,
                           const AnalyzeOptions &Options) {
  std::vector<std::string> Gpus = Options.GpuNames;
  Gpus.resize(std::max<size_t>(Gpus.size(), 1));
  std::vector<Compilation> Jobs;
  for (const std::string &GpuName : Gpus)
    for (const std::string &File : Options.Files)
      Jobs.push_back(compilationOf(File, GpuName, Options));
  std::vector<Report> Parts = compileAll(Tools, Jobs);

  Report Whole;
  std::set<std::string> Seen;
  for (size_t At = 0; At < Parts.size(); At += Options.Files.size())
    if (Report Next = joinFiles(
            MutableArrayRef(Parts).slice(At, Options.Files.size()), Options);
        Next.GpuName.empty() || Seen.insert(Next.GpuName).second)
      addGpu(std::move(Next), Whole.GpuName.empty(), Whole);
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
  Expected<Toolchain> Tools =
      Toolchain::find(Options.CompilerFlags, Options.BuiltinHeaders);
  if (!Tools)
    return fail(Tools.takeError());

  Report Whole = analyzeFiles(*Tools, Options);
  // With no GPU name, no file got as far as its kernels.
  if (!Whole.GpuName.empty() && Options.Format == "json")
    writeJson(Whole, outs());
  else if (!Whole.Kernels.empty() || Whole.Problems.empty())
    printText(Whole, Options.Explains);
  return finish(Whole);
}

} // namespace roofline
