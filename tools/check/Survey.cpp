#include "tools/check/Survey.h"

#include "model/gate/Pairing.h"
#include "model/gate/Totals.h"
#include "model/report/ReportJson.h"
#include "runtime/format/KernelName.h"
#include "tools/check/FlagDigests.h"
#include "tools/check/Selection.h"
#include "tools/compile/JoinFiles.h"
#include "tools/compile/Sources.h"
#include "tools/import/KernelNames.h"
#include "tools/trace/LaunchClasses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace roofline {

bool SurveyCoverage::operator()(const std::string &File) const {
  return IsWhole || Files.contains(File) || !sys::fs::exists(Root + "/" + File);
}

/// By their own names, so that a typo is met once and before any compile.
static Expected<std::vector<std::string>>
gpusFor(const CheckOptions &Options, const Project &In,
        ArrayRef<Compilation> Sources) {
  std::vector<std::string> Names = Options.GpuNames, Known;
  if (Names.empty() && In.Settings.GpuName.empty() && In.Before)
    for (const BaselineKernel &Kernel : *In.Before)
      if (!is_contained(Names, Kernel.GpuName))
        Names.push_back(Kernel.GpuName);
  if (Names.empty())
    Names = {In.Settings.GpuName.empty() ? usualGpuFor(Sources) : ""};
  for (const std::string &Name : Names) {
    Expected<Gpu> Chosen = chooseGpu(In.Settings, Name, Options.GpuFiles, "");
    if (!Chosen)
      return Chosen.takeError();
    if (!is_contained(Known, Chosen->Name))
      Known.push_back(Chosen->Name);
  }
  return Known;
}

namespace {

class Surveyor {
public:
  Surveyor(Build &Models, const Project &In, Question Asked)
      : Models(Models), In(In), Asked(std::move(Asked)) {}

  Report analyze(ArrayRef<Compilation> Jobs, SurveyScope &Scope) {
    std::vector<Report> Parts = Models.ask(Jobs, Asked);
    dropStrayArguments(Parts, /*IsWhole=*/Scope.IsWhole && Scope.Shards <= 1);
    Defined.assign(Parts.size(), {});
    for (auto [Job, Part, Symbols] : zip(Jobs, Parts, Defined)) {
      // So that CI can show it at the file.
      for (Note &Problem : Part.Problems)
        if (Problem.Where.File.empty())
          Problem.Where.File = Job.File;
      if (!Part.Problems.empty())
        Failed.insert(In.relative(Job.File));
      erase_if(Part.Kernels, [&](const KernelReport &Kernel) {
        bool IsExcluded = In.excludes(Kernel.Where.File);
        if (IsExcluded)
          Part.Skipped.push_back(Kernel.Name);
        return IsExcluded;
      });
      In.relativize(Part);
      for (const KernelReport &Kernel : Part.Kernels)
        Symbols.insert({Kernel.Where, Kernel.Symbol});
    }
    Scope.IsWhole &= Failed.empty();
    Scope.Files.clear();
    for (const Compilation &Job : Jobs)
      if (std::string File = In.relative(Job.File);
          !Failed.contains(File) &&
          (Scope.Files.empty() || Scope.Files.back() != File))
        Scope.Files.push_back(std::move(File));
    return joinFiles(Parts, Jobs);
  }

  /// True also if there is no trace.
  bool meetsTrace(const Report &OnGpu) const {
    return !Asked.Traced || any_of(*Asked.Traced, [&](const auto &Entry) {
      std::string Base = KernelName(Entry.first).Base;
      return any_of(OnGpu.Kernels, [&](const KernelReport &Kernel) {
        return Kernel.Name == Base;
      });
    });
  }

  /// For the jobs of the last analyze().
  void countPinned(ArrayRef<Compilation> Jobs, SeenFiles Covers, Report &OnGpu,
                   Survey &Into) {
    std::map<KernelKey, std::vector<PinnedLaunches::Pair>> Requests;
    FunctionSizes Sizes(*In.Before, OnGpu.GpuName);
    for (auto [Kernel, Old] :
         zip(OnGpu.Kernels, pairKernels(OnGpu, *In.Before, Covers))) {
      std::vector<LaunchPair> Pairs;
      if (Old)
        Pairs = pairLaunches(*Old, Kernel, Covers(Kernel.Where.File));
      for (const LaunchReport &Now : Kernel.Launches) {
        auto Pair = find_if(
            Pairs, [&](const LaunchPair &Each) { return Each.Now == &Now; });
        bool IsPaired = Pair != Pairs.end();
        for (const std::optional<Launch> &Pin :
             {IsPaired ? Pair->Pin : std::nullopt,
              !IsPaired || isFirstSite(*Pair) ? Sizes.pinOf(Kernel, Now)
                                              : std::nullopt})
          if (Pin)
            Requests[{Kernel.Where, Kernel.Symbol}].push_back({Now.Call, *Pin});
      }
    }
    std::vector<Compilation> Again;
    std::vector<Question> Questions;
    for (auto [Job, Symbols] : zip(Jobs, Defined)) {
      PinnedLaunches Wanted;
      for (const KernelKey &Key : Symbols)
        if (auto Request = Requests.find(Key); Request != Requests.end())
          Wanted.ByKernel[portableKernelName(Key.second)] = Request->second;
      if (Wanted.ByKernel.empty())
        continue;
      Again.push_back(Job);
      Questions.emplace_back(Asked).Wanted = std::move(Wanted);
    }
    for (Answer &Given : Models.answer(Again, Questions)) {
      Report &Part = Given.Result;
      In.relativize(Part);
      for (Note &Problem : Part.Problems)
        if (!is_contained(OnGpu.Problems, Problem))
          OnGpu.Problems.push_back(std::move(Problem));
      for (KernelReport &Kernel : Part.Kernels)
        append_range(Into.Pinned[{OnGpu.GpuName, Kernel.Where, Kernel.Symbol}],
                     Kernel.Launches);
    }
  }

private:
  using KernelKey = std::pair<Location, std::string>;

  Build &Models;
  const Project &In;
  Question Asked;
  std::vector<std::set<KernelKey>> Defined;
  /// On any GPU so far.
  std::set<std::string> Failed;
};

Expected<Question> questionFor(const CheckOptions &Options) {
  // Each goes into the baseline, which people review.
  constexpr size_t MostPerKernel = 8;
  Question Asked{.LibraryKernels = Options.LibraryKernels};
  for (const std::string &Assignment : Options.Args)
    if (Error Wrong = Asked.Common.setArg(Assignment))
      return Wrong;
  ArrayRef<std::string> Traces = Options.Traces;
  if (Traces.empty())
    return Asked;
  Expected<LaunchClasses> Classes = classifyLaunches(Traces, MostPerKernel);
  if (!Classes)
    return Classes.takeError();
  Asked.Traced = shapesOf(*Classes);
  if (Asked.Traced->empty())
    return inputError("the trace has no launch with its arguments; record it "
                      "with -p or --source",
                      {Traces[0]});
  return Asked;
}

} // namespace

Expected<Survey> survey(const CheckOptions &Options, const Project &In,
                        std::vector<Compilation> Sources) {
  Expected<std::vector<std::string>> Gpus = gpusFor(Options, In, Sources);
  if (!Gpus)
    return Gpus.takeError();
  Expected<Question> Asked = questionFor(Options);
  if (!Asked)
    return Asked.takeError();
  Expected<Build> Models = Build::open(Sources, Options.Compiling);
  if (!Models)
    return Models.takeError();

  Survey Whole;
  SurveyScope &Scope = Whole.Scope;
  std::map<std::string, std::string> Digests = flagDigestsOf(Sources, In);
  if (Error Wrong = selectJobs(Options, In, *Models, *Gpus, Sources, Scope))
    return Wrong;
  Surveyor Files(*Models, In, std::move(*Asked));
  for (const std::string &GpuName : *Gpus) {
    for (Compilation &Job : Sources)
      Job.GpuName = GpuName;
    Report OnGpu = Files.analyze(Sources, Scope);
    OnGpu.GpuName = GpuName;
    if (Scope.IsWhole && Scope.Shards <= 1 && !Files.meetsTrace(OnGpu))
      OnGpu.Warnings.push_back(
          {{Options.Traces[0]}, "none of its kernels is in these sources"});
    if (In.Before)
      Files.countPinned(Sources, SurveyCoverage(Scope, In.Root), OnGpu, Whole);
    Whole.add(std::move(OnGpu));
  }
  for (const std::string &File : Scope.Files)
    Scope.FlagDigests.push_back(Digests[File]);
  return Whole;
}

static Expected<Survey> readSurvey(const std::string &Path) {
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return inputError(Text.getError().message(), {Path});
  Expected<AnyReport> Read = readAnyReport((*Text)->getBuffer());
  if (Read && std::holds_alternative<GateReport>(*Read))
    return std::get<GateReport>(std::move(*Read));
  return inputError("it is not the output of 'roofline check --format json'" +
                        (Read ? "" : ": " + llvm::toString(Read.takeError())),
                    {Path});
}

Expected<Survey> mergeSurveys(ArrayRef<std::string> Paths) {
  if (Paths.empty())
    return inputError("--merge needs the JSON reports of 'roofline check'");
  Survey Whole;
  SurveyScope &Scope = Whole.Scope;
  Scope.IsWhole = true;
  std::map<std::string, std::string> Digests;
  std::set<int64_t> Shards;
  std::optional<int64_t> Count;
  MapVector<std::string, std::vector<Report>, StringMap<unsigned>> ByGpu;
  for (const std::string &Path : Paths) {
    Expected<Survey> Part = readSurvey(Path);
    if (!Part)
      return Part;
    if (Part->Scope.Shards != Count.value_or(Part->Scope.Shards))
      return inputError("it is not split into as many shards as the others",
                        {Path});
    Count = Part->Scope.Shards;
    Shards.insert(Part->Scope.Shard);
    Scope.IsWhole &= Part->Scope.IsWhole;
    // An older report has no digests.
    Part->Scope.FlagDigests.resize(Part->Scope.Files.size());
    for (auto [File, Digest] : zip(Part->Scope.Files, Part->Scope.FlagDigests))
      Digests[File] = Digest;
    for (const auto &[Kernel, Launches] : Part->Pinned)
      append_range(Whole.Pinned[Kernel], Launches);
    for (Report &OnGpu : splitByGpu(std::move(*Part)))
      ByGpu[OnGpu.GpuName].push_back(std::move(OnGpu));
  }
  for (int64_t Shard = 1; Shard <= *Count; ++Shard)
    if (!Shards.contains(Shard))
      return inputError("the report of shard " + Twine(Shard) + "/" +
                        Twine(*Count) + " is missing");

  for (auto &[GpuName, Parts] : ByGpu)
    Whole.add(joinFiles(Parts, std::vector<Compilation>(Parts.size())));
  append_range(Scope.Files, make_first_range(Digests));
  append_range(Scope.FlagDigests, make_second_range(Digests));
  return Whole;
}

} // namespace roofline
