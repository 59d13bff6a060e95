#include "tools/report/MatchSources.h"

#include "runtime/format/KernelName.h"
#include "tools/compile/Build.h"
#include "tools/compile/JoinFiles.h"

using namespace llvm;

namespace roofline {

/// Counting takes milliseconds, so only the launches with most time are.
constexpr size_t MostCounted = 1024;

static void adopt(const LaunchReport &Static, MeasuredLaunch &Into) {
  static_cast<LaunchReport &>(Into) = Static;
}

static void refuse(const std::string &Reason, MeasuredLaunch &Launch) {
  adopt(uncountedLaunch(Launch.Call, Reason), Launch);
}

/// False if the source has no launch of this shape.
static bool adoptFromSite(const KernelReport &Static, MeasuredLaunch &Into) {
  const Launch &Ran = Into.Call;
  bool HasShape = Ran.Grid != Dim3{};
  auto Fitting = to_vector(make_pointer_range(
      make_filter_range(Static.Launches, [&](const LaunchReport &Site) {
        return !HasShape ||
               (Site.Call.Assumed.empty() && Site.Call.Grid == Ran.Grid &&
                Site.Call.Block == Ran.Block);
      })));
  if (Fitting.empty())
    return false;
  adopt(*Fitting[0], Into);
  Into.Measured.SizesUnknown = Fitting.size() > 1 || !Into.Call.Assumed.empty();
  return true;
}

namespace {
struct Pending {
  MeasuredKernel *Kernel;
  MeasuredLaunch *Launch;
};
} // namespace

static void countShapes(std::vector<Pending> All, Build &Models,
                        ArrayRef<Compilation> Jobs, Question Asked) {
  sort(All, [](const Pending &A, const Pending &B) {
    return std::tie(B.Launch->Measured.TotalNs, A.Kernel, A.Launch) <
           std::tie(A.Launch->Measured.TotalNs, B.Kernel, B.Launch);
  });
  std::map<std::string, std::vector<Pending>> ByName;
  for (auto [Rank, Each] : enumerate(All)) {
    refuse(Rank < MostCounted ? "its analysis failed"
                              : "too many launches took longer",
           *Each.Launch);
    if (Rank < MostCounted)
      ByName[portableKernelName(Each.Kernel->Symbol)].push_back(Each);
  }
  RecordedLaunches &Wanted = Asked.Wanted.emplace<RecordedLaunches>();
  for (const auto &[Name, Launches] : ByName)
    for (const Pending &Each : Launches)
      Wanted.ByKernel[Name].push_back(Each.Launch->Call);
  for (const Report &Part : Models.ask(Jobs, Asked))
    for (const KernelReport &Counted : Part.Kernels)
      for (auto [Each, Static] :
           zip(ByName[portableKernelName(Counted.Symbol)], Counted.Launches)) {
        adopt(Static, *Each.Launch);
        // Counters show how good a guess is; times alone cannot.
        Measurement &M = Each.Launch->Measured;
        M.SizesUnknown =
            !Static.Call.Assumed.empty() && !(M.Flops && M.DramBytes);
        Each.Kernel->Findings = Counted.Findings;
      }
}

void addStaticCounts(ArrayRef<Compilation> Jobs, const InputOptions &Options,
                     GpuReport<MeasuredKernel> &Profile) {
  Expected<Build> Models = Build::open(Jobs, Options.Compiling);
  if (!Models)
    return appendProblems(Models.takeError(), Profile.Problems);
  std::vector<Report> Parts = Models->ask(Jobs, Options.question());
  std::vector<Compilation> Needed;
  std::vector<std::set<std::string>> Defined(Parts.size());
  for (auto [Part, Symbols] : zip(Parts, Defined))
    for (const KernelReport &Kernel : Part.Kernels)
      Symbols.insert(Kernel.Symbol);
  Report Static = joinFiles(Parts, Jobs);
  append_range(Profile.Problems, Static.Problems);

  std::vector<Pending> Uncounted;
  for (auto [Kernel, Matches] :
       zip(Profile.Kernels,
           matchNames(namesOf(Profile.Kernels), namesOf(Static.Kernels)))) {
    if (Matches.size() != 1) {
      for (MeasuredLaunch &Launch : Kernel.Launches)
        refuse(Matches.empty()
                   ? "the sources have no kernel of its name"
                   : "two kernels have its name, at " +
                         Static.Kernels[Matches[0]].Where.str() + " and " +
                         Static.Kernels[Matches[1]].Where.str(),
               Launch);
      continue;
    }
    static_cast<KernelInfo &>(Kernel) = Static.Kernels[Matches[0]];
    for (MeasuredLaunch &Launch : Kernel.Launches) {
      if (adoptFromSite(Static.Kernels[Matches[0]], Launch))
        continue;
      if (Launch.Call.Grid == Dim3{})
        refuse("its analysis failed", Launch);
      else
        Uncounted.push_back({&Kernel, &Launch});
    }
  }
  for (auto [Job, Symbols] : zip(Jobs, Defined))
    if (any_of(Uncounted, [&](const Pending &Each) {
          return Symbols.contains(Each.Kernel->Symbol);
        }))
      Needed.push_back(Job);
  if (!Needed.empty())
    countShapes(std::move(Uncounted), *Models, Needed, Options.question());
}

} // namespace roofline
