#include "tools/check/Survey.h"

#include "model/gate/Pairing.h"
#include "model/report/Comparison.h"
#include "model/report/ReportJson.h"
#include "runtime/format/KernelName.h"
#include "tools/check/FlagDigests.h"
#include "tools/check/Selection.h"
#include "tools/compile/JoinFiles.h"
#include "tools/compile/Sources.h"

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
  Surveyor(Build &Models, const Project &In) : Models(Models), In(In) {}

  Report analyze(ArrayRef<Compilation> Jobs, GateResult &Gate) {
    std::vector<Report> Parts = Models.ask(Jobs, Question());
    Defined.assign(Parts.size(), {});
    for (auto [Job, Part, Symbols] : zip(Jobs, Parts, Defined)) {
      // So that CI can show it at the file.
      for (Note &Problem : Part.Problems)
        if (Problem.Where.File.empty())
          Problem.Where.File = Job.File;
      if (!Part.Problems.empty())
        Failed.insert(In.relative(Job.File));
      erase_if(Part.Kernels, [&](const KernelReport &Kernel) {
        return In.excludes(Kernel.Where.File);
      });
      In.relativize(Part);
      for (const KernelReport &Kernel : Part.Kernels)
        Symbols.insert({Kernel.Where, Kernel.Symbol});
    }
    Gate.IsWhole &= Failed.empty();
    Gate.Files.clear();
    for (const Compilation &Job : Jobs)
      if (std::string File = In.relative(Job.File);
          !Failed.contains(File) &&
          (Gate.Files.empty() || Gate.Files.back() != File))
        Gate.Files.push_back(std::move(File));
    return joinFiles(Parts, Jobs);
  }

  /// For the jobs of the last analyze().
  void countPinned(ArrayRef<Compilation> Jobs, Coverage Covers, Report &OnGpu) {
    std::map<KernelKey, std::vector<PinnedLaunches::Pair>> Requests;
    for (auto [Kernel, Old] :
         zip(OnGpu.Kernels, pairKernels(OnGpu, *In.Before, Covers)))
      if (Old)
        for (const LaunchPair &Pair :
             pairLaunches(*Old, Kernel, Covers(Kernel.Where.File)))
          if (Pair.Pin)
            Requests[{Kernel.Where, Kernel.Symbol}].push_back(
                {Pair.Now->Call, *Pair.Pin});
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
      Questions.push_back({std::move(Wanted)});
    }
    std::map<KernelKey, std::vector<LaunchReport>> Counted;
    for (Answer &Given : Models.answer(Again, Questions)) {
      Report &Part = Given.Result;
      In.relativize(Part);
      for (Note &Problem : Part.Problems)
        if (!is_contained(OnGpu.Problems, Problem))
          OnGpu.Problems.push_back(std::move(Problem));
      for (KernelReport &Kernel : Part.Kernels)
        append_range(Counted[{Kernel.Where, Kernel.Symbol}], Kernel.Launches);
    }
    for (KernelReport &Kernel : OnGpu.Kernels)
      Kernel.Pinned = std::move(Counted[{Kernel.Where, Kernel.Symbol}]);
  }

private:
  using KernelKey = std::pair<Location, std::string>;

  Build &Models;
  const Project &In;
  std::vector<std::set<KernelKey>> Defined;
  /// On any GPU so far.
  std::set<std::string> Failed;
};

} // namespace

Expected<Report> survey(const CheckOptions &Options, const Project &In,
                        std::vector<Compilation> Sources) {
  Expected<std::vector<std::string>> Gpus = gpusFor(Options, In, Sources);
  if (!Gpus)
    return Gpus.takeError();
  Expected<Build> Models = Build::open(Sources, Options.Compiling);
  if (!Models)
    return Models.takeError();

  GateResult Gate;
  std::map<std::string, std::string> Digests = flagDigestsOf(Sources, In);
  if (Error Wrong = selectJobs(Options, In, *Models, *Gpus, Sources, Gate))
    return Wrong;
  Surveyor Files(*Models, In);
  Report Whole;
  for (const std::string &GpuName : *Gpus) {
    for (Compilation &Job : Sources)
      Job.GpuName = GpuName;
    Report OnGpu = Files.analyze(Sources, Gate);
    OnGpu.GpuName = GpuName;
    if (In.Before)
      Files.countPinned(Sources, SurveyCoverage(Gate, In.Root), OnGpu);
    addGpu(std::move(OnGpu), Whole.GpuName.empty(), Whole);
  }
  for (const std::string &File : Gate.Files)
    Gate.FlagDigests.push_back(Digests[File]);
  Whole.Gate = std::move(Gate);
  return Whole;
}

static Expected<Report> readSurvey(const std::string &Path) {
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return inputError(Text.getError().message(), {Path});
  Expected<Report> Read = readJson((*Text)->getBuffer());
  if (Read && Read->Gate)
    return Read;
  return inputError("it is not the output of 'roofline check --format json'" +
                        (Read ? "" : ": " + llvm::toString(Read.takeError())),
                    {Path});
}

Expected<Report> mergeSurveys(ArrayRef<std::string> Paths) {
  if (Paths.empty())
    return inputError("--merge needs the JSON reports of 'roofline check'");
  GateResult Gate{.IsWhole = true};
  std::map<std::string, std::string> Digests;
  std::set<int64_t> Shards;
  std::optional<int64_t> Count;
  MapVector<std::string, std::vector<Report>, StringMap<unsigned>> ByGpu;
  for (const std::string &Path : Paths) {
    Expected<Report> Part = readSurvey(Path);
    if (!Part)
      return Part;
    if (Part->Gate->Shards != Count.value_or(Part->Gate->Shards))
      return inputError("it is not split into as many shards as the others",
                        {Path});
    Count = Part->Gate->Shards;
    Shards.insert(Part->Gate->Shard);
    Gate.IsWhole &= Part->Gate->IsWhole;
    // An older report has no digests.
    Part->Gate->FlagDigests.resize(Part->Gate->Files.size());
    for (auto [File, Digest] : zip(Part->Gate->Files, Part->Gate->FlagDigests))
      Digests[File] = Digest;
    std::vector<Report> Others = std::exchange(Part->OtherGpus, {});
    for (Report &OnGpu : concat<Report>(MutableArrayRef(*Part), Others))
      ByGpu[OnGpu.GpuName].push_back(std::move(OnGpu));
  }
  for (int64_t Shard = 1; Shard <= *Count; ++Shard)
    if (!Shards.contains(Shard))
      return inputError("the report of shard " + Twine(Shard) + "/" +
                        Twine(*Count) + " is missing");

  Report Whole;
  for (auto &[GpuName, Parts] : ByGpu)
    addGpu(joinFiles(Parts, std::vector<Compilation>(Parts.size())),
           Whole.GpuName.empty(), Whole);
  append_range(Gate.Files, make_first_range(Digests));
  append_range(Gate.FlagDigests, make_second_range(Digests));
  Whole.Gate = std::move(Gate);
  return Whole;
}

} // namespace roofline
