#include "model/gate/Gate.h"

#include "model/gate/BaselineModels.h"
#include "model/gate/LostBudgets.h"
#include "model/gate/OldFindings.h"
#include "model/gate/Regressions.h"
#include "model/gate/Totals.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace roofline {
namespace {

/// Whether an edit touches the kernel's body, as far as it has any cost, a line
/// with a cost that it calls, or a launch.
bool hasEdit(const KernelReport &Kernel, EditedLines IsEdited) {
  const Location &Head = Kernel.Where;
  auto IsEditedAt = [&](const Location &Where) {
    return IsEdited(Where.File, Where.Line, Where.Line);
  };
  auto IsEditedUpTo = [&](const Location &Where) {
    return Where.File == Head.File && Where.Line >= Head.Line &&
           IsEdited(Head.File, Head.Line, Where.Line);
  };
  auto HasEditedLine = [&](const LineCost &Line) {
    return IsEditedAt(Line.Where) ||
           IsEditedUpTo(Line.CalledFrom.File.empty() ? Line.Where
                                                     : Line.CalledFrom);
  };
  return IsEditedAt(Head) ||
         any_of(Kernel.Launches, [&](const LaunchReport &Launch) {
           return IsEditedAt(Launch.Call.Origin) ||
                  (Launch.Detail &&
                   any_of(Launch.Detail->Lines, HasEditedLine));
         });
}

/// A kernel beside its record.
struct ComparedKernel {
  const KernelReport *Kernel;
  /// Null if it is new.
  const BaselineKernel *Old;
  /// Those that counted it, or left it out.
  std::set<int> Models;
  bool IsEdited = false;
  std::vector<std::pair<LaunchPair, Differences>> Launches;

  /// Whether it is launched at other sizes, and is as it was at the old ones.
  bool isOnlyResized() const {
    return Launches.size() == Kernel->Launches.size() &&
           any_of(Launches,
                  [](const auto &Each) {
                    return Each.first.Before->Call.Args !=
                           Each.first.Now->Call.Args;
                  }) &&
           all_of(make_second_range(Launches), [](const Differences &Found) {
             return Found.Compared && Found.Changes.empty();
           });
  }
};

class Judge {
public:
  Judge(GateReport &Whole, const BaselineFile &Stored,
        const GateSettings &Settings, SeenFiles Covers, EditedLines IsEdited,
        bool Accepts)
      : Whole(Whole), Result(Whole.Outcome), Stored(Stored), Settings(Settings),
        Covers(Covers), IsEdited(IsEdited), Accepts(Accepts),
        Recorded(Stored, Accepts) {}

  void judgeGpu(const GpuKernels<KernelReport> &OnGpu) {
    const Baseline &Before = Stored.Kernels;
    GpuName = OnGpu.GpuName;
    Recorded.selectGpu(GpuName);
    std::vector<const BaselineKernel *> Pairs =
        pairKernels(OnGpu, Before, Covers);
    std::set<const BaselineKernel *> Paired(Pairs.begin(), Pairs.end());
    std::vector<const BaselineKernel *> Unpaired;
    for (const BaselineKernel &Old : Before)
      if (Old.GpuName == GpuName && !Paired.contains(&Old))
        Unpaired.push_back(&Old);
    Totals Sums;
    for (const BaselineKernel &Old : Before)
      if (Old.GpuName == GpuName && Old.Model == CurrentModel)
        for (const BaselineLaunch &Launch : Old.Launches)
          Sums.addOld(&Old, Old.File, Launch);
    FunctionSizes Sizes(Before, GpuName);
    std::vector<ComparedKernel> Kernels;
    for (auto [Kernel, Old] : zip(OnGpu.Kernels, Pairs))
      addLaunches(Kernels.emplace_back(compare(Kernel, Old)), Sizes, Sums);
    Totals::Outcome InAll = Sums.judge(Settings.Tolerance);

    for (ComparedKernel &Each : Kernels) {
      const KernelReport &Kernel = *Each.Kernel;
      auto MayFail = [&](StringRef Subject) { return mayFail(Each, Subject); };
      bool IsExcused = Each.isOnlyResized();
      IsExcused |= Each.Old && judgeLaunches(Each, InAll.Repaid, MayFail);
      if (!Each.Old && !Before.empty() &&
          none_of(Kernel.Findings, isMemoryBound))
        add(Severity::Notice, &Kernel,
            {BaselineRule.str(), Kernel.Where,
             "kernel '" + Kernel.shortName() + "' is not in the baseline"});
      judgeFindings(Kernel, Each.Old, findingsLeftTo(Kernel, Unpaired, Covers),
                    IsExcused, MayFail);
    }
    for (auto &[Kernel, Rise, Doubt] : InAll.Rises) {
      Rise.Message += Doubt.empty() ? "" : "; " + Doubt;
      add(Doubt.empty() ? Severity::Failure : Severity::Warning, Kernel,
          std::move(Rise));
    }
    for (Change &Moved : InAll.Changes)
      addChange(std::move(Moved));
    for (const BaselineKernel *Old : Unpaired)
      if (Covers(Old->File))
        add(Severity::Notice, nullptr,
            {BaselineRule.str(),
             {},
             "kernel '" + Old->Name + "' is no longer in " + Old->File});
  }

  /// A suppression is in use if any instantiation needs it, on any GPU.
  void judgeSuppressions() {
    GpuName.clear();
    std::map<std::pair<Location, StringRef>,
             std::pair<const Suppression *, bool>>
        Needed;
    for (const auto &OnGpu : Whole.Gpus)
      for (const KernelReport &Kernel : OnGpu.Kernels)
        for (const Suppression &Each : Kernel.Suppressions) {
          auto &[Which, IsNeeded] = Needed[{Each.Where, Each.Rule}];
          Which = &Each;
          IsNeeded |= Each.IsUsed || !Covers(Kernel.Where.File);
        }
    for (auto [Each, IsNeeded] : make_second_range(Needed))
      if (!IsNeeded || Each->Reason.empty())
        add(Severity::Warning, nullptr,
            {SuppressionRule.str(), Each->Where,
             IsNeeded ? "this suppression of " + Each->Rule +
                            " gives no reason; write one after it"
                      : "this suppression is stale: there is no " + Each->Rule +
                            " to ignore"});
  }

  void judgeLostBudgets() {
    for (const Finding &Lost : Whole.LostBudgets)
      add(Severity::Failure, nullptr, Lost);
  }

  /// Settings go by name, so a rename leaves them behind.
  void judgeSettings(const ProjectSettings &Project) {
    std::set<std::string> Names = namesIn(Whole.first());
    for (const auto &[Name, Kernel] : Project.Kernels)
      // What is inherited may be for kernels outside this folder.
      if (!Names.contains(Name) && Kernel.Where.File == Project.Files.front() &&
          none_of(Whole.LostBudgets, [&](const Finding &Lost) {
            return Lost.Where == Kernel.Where;
          }))
        add(Severity::Warning, nullptr,
            {BaselineRule.str(), Kernel.Where,
             "these settings are stale: there is no kernel '" + Name + "'"});
  }

  /// Another model may have skipped a file, or read other parts of it. For the
  /// last GPU that was judged.
  void judgeProblems() {
    GpuName.clear();
    erase_if(Whole.Problems, [&](const Note &Problem) {
      const std::string &File = Problem.Where.File;
      std::set<int> Models = Recorded.modelsOf(File);
      // With nothing analysed, there is no check to pass.
      if (File.empty() || Whole.first().Kernels.empty() ||
          Recorded.isComparable(Models, KernelsSeen, false) ||
          IsEdited(File, 0, UINT_MAX))
        return false;
      Recorded.noteModels(Models);
      add(Severity::Warning, nullptr,
          {OtherModelRule.str(), Problem.Where,
           "not checked: " + Problem.Message});
      return true;
    });
  }

  void explainModels() {
    GpuName.clear();
    if (std::optional<std::string> Notice = Recorded.explain())
      add(Severity::Warning, nullptr,
          {OtherModelRule.str(), {Result.BaselinePath}, *Notice});
  }

private:
  static bool isMemoryBound(const Finding &Found) {
    return Found.Rule == MemoryBoundRule;
  }

  void add(Severity Level, const KernelReport *Kernel, Finding Found) {
    if (Accepts && Level == Severity::Failure && canBeAccepted(Found.Rule))
      Level = Severity::Notice;
    // Instantiations and callers share a place, and each would say the same.
    if (Found.Where.Line != 0 &&
        Found.Where != (Kernel ? Kernel->Where : Location()) &&
        !Shown
             .emplace(Found.Where, Found.Rule + (Kernel ? "" : Found.Message),
                      Level)
             .second)
      return;
    GateIssue Next{std::move(Found), Level, Kernel ? Kernel->DisplayName : "",
                   GpuName};
    std::string Identity = Next.Rule + Next.Where.File + Next.Kernel + GpuName +
                           (Kernel ? "" : Next.Message);
    Next.Fingerprint = utohexstr(xxh3_64bits(Identity), true, 16) + ":" +
                       utostr(++Namesakes[Identity]);
    Result.Passes &= Level != Severity::Failure;
    Result.Issues.push_back(std::move(Next));
  }

  /// The launch that does it may be new, or have other flags than its pin.
  void findNewFp64(const KernelReport &Kernel, const BaselineKernel &Old,
                   Comparable MayFail) {
    auto HasDoubles = [](const BaselineLaunch &Launch) {
      return Launch.Values.contains(PrecisionNames[Fp64].str()) ||
             Launch.Values.contains(PrecisionNames[TensorFp64].str());
    };
    if (Old.Launches.empty() || any_of(Old.Launches, HasDoubles))
      return;
    for (const LaunchReport &Launch : Kernel.Launches)
      if (HasDoubles({Launch.Call, figuresOf(Launch)}))
        return add(MayFail(NewFp64Rule) ? Severity::Failure : Severity::Warning,
                   &Kernel,
                   {NewFp64Rule.str(),
                    Kernel.Where,
                    describeKernel(Kernel, Launch) +
                        " now computes in fp64, and did not",
                    {aboutLaunch(Kernel, Launch, "does so")}});
  }

  bool mayFail(const ComparedKernel &Of, StringRef Subject) const {
    return Recorded.isComparable(Of.Models, Subject, Of.IsEdited) &&
           (Of.Old ||
            Recorded.isComparable(Of.Models, KernelsSeen, Of.IsEdited));
  }

  ComparedKernel compare(const KernelReport &Kernel,
                         const BaselineKernel *Old) {
    ComparedKernel Result{&Kernel, Old,
                          Old ? std::set{Old->Model}
                              : Recorded.modelsOf(Kernel.Where.File)};
    Result.IsEdited =
        Recorded.noteModels(Result.Models) && hasEdit(Kernel, IsEdited);
    if (Old)
      for (const LaunchPair &Pair :
           pairLaunches(*Old, Kernel, Covers(Kernel.Where.File)))
        Result.Launches.emplace_back(
            Pair,
            compareLaunch(Kernel, Pair, Whole.pinned(GpuName, Kernel), GpuName,
                          Settings.Tolerance, [&](StringRef Subject) {
                            return mayFail(Result, Subject);
                          }));
    return Result;
  }

  void addLaunches(const ComparedKernel &Of, const FunctionSizes &Sizes,
                   Totals &Into) const {
    const KernelReport &Kernel = *Of.Kernel;
    for (const LaunchReport &Launch : Kernel.Launches) {
      Totals::NewLaunch Term{&Kernel, &Launch, &Launch, nullptr};
      auto Paired = find_if(Of.Launches, [&](const auto &Each) {
        return Each.first.Now == &Launch;
      });
      if (Paired != Of.Launches.end() && !isFirstSite(Paired->first)) {
        Term = {&Kernel, &Launch, Paired->second.Compared,
                Paired->first.Before};
      } else if (std::optional<roofline::Launch> Pin =
                     Sizes.pinOf(Kernel, Launch)) {
        for (const LaunchReport &Counted : Whole.pinned(GpuName, Kernel))
          if (Counted.Call.Name == Pin->Name)
            Term.Compared = &Counted;
      }
      if (Launch.Call.Refusal.empty() && Of.Models == std::set{CurrentModel})
        Into.addNew(Of.Old ? static_cast<const void *>(Of.Old) : &Kernel, Term);
    }
  }

  void addChange(Change Moved) {
    Moved.GpuName = GpuName;
    Moved.Fails &= !Accepts;
    Result.Changes.push_back(std::move(Moved));
  }

  /// Takes back what the launches that have gone make up for.
  static void forgive(Differences &Found) {
    std::erase_if(Found.Regressions, [](const Finding &Rise) {
      return Rise.Rule == MoreTrafficRule || Rise.Rule == SlowerRule;
    });
    for (Change &Moved : Found.Changes)
      Moved.Fails &= !Found.Regressions.empty();
    Found.IsFaster = true;
  }

  /// True if some launch is expected to be faster, and none has become worse.
  bool judgeLaunches(ComparedKernel &Of,
                     const std::set<const LaunchReport *> &Repaid,
                     Comparable MayFail) {
    const KernelReport &Kernel = *Of.Kernel;
    bool HasNewFp64 = false, WasUnknown = false, IsFaster = false,
         IsWorse = false;
    for (auto &[Pair, Found] : Of.Launches) {
      if (Repaid.contains(Pair.Now) && !Found.Regressions.empty())
        forgive(Found);
      WasUnknown |= Found.WasUnknown;
      IsFaster |= Found.IsFaster;
      IsWorse |= !Found.Regressions.empty() || !Found.Doubts.empty();
      if (Found.IsIncomparable)
        add(Severity::Warning, &Kernel,
            {BaselineRule.str(), Kernel.Where,
             "kernel '" + Kernel.shortName() +
                 "' no longer takes the baseline's launch (" +
                 describeSizes(Pair.Before->Call) +
                 "), so it was not compared"});
      for (auto [Level, Rises] :
           {std::pair{Severity::Failure, &Found.Regressions},
            {Severity::Warning, &Found.Doubts}})
        for (Finding &Rise : *Rises) {
          HasNewFp64 |= Rise.Rule == NewFp64Rule;
          add(Level, &Kernel, std::move(Rise));
        }
      for (Change &Moved : Found.Changes) {
        Moved.Kernel = Kernel.shortName();
        addChange(std::move(Moved));
      }
    }
    if (WasUnknown && !Accepts)
      add(Severity::Warning, &Kernel,
          {BaselineRule.str(), Kernel.Where,
           "kernel '" + Kernel.shortName() +
               "' could not be counted when the baseline was written, so it "
               "was not compared"});
    if (!HasNewFp64 && !WasUnknown)
      findNewFp64(Kernel, *Of.Old, MayFail);
    return IsFaster && !IsWorse;
  }

  /// Room for tuning is no fault in a new kernel, which its function's sum
  /// judges.
  bool isFirstVersion(const BaselineKernel *Old, const Finding &Found) const {
    return !Old && !Stored.Kernels.empty() &&
           is_contained({LowOccupancyRule, TooFewBlocksRule, LastWaveRule,
                         NarrowLoadsRule, IntegerDivisionRule,
                         RepeatedPassesRule},
                        Found.Rule);
  }

  /// A fix often uncovers the next cost, and so does another size, which is
  /// then no reason to fail it.
  void judgeFindings(const KernelReport &Kernel, const BaselineKernel *Old,
                     std::multiset<std::string> Spare, bool IsExcused,
                     Comparable MayFail) {
    if (Old)
      Spare.insert(Old->Findings.begin(), Old->Findings.end());
    std::vector<bool> IsOld = matchFindings(
        Kernel.Findings, std::move(Spare), [&](const Location &Where) {
          return Old && IsEdited(Where.File, Where.Line, Where.Line);
        });
    for (auto [Index, Found] : enumerate(Kernel.Findings))
      add(IsOld[Index] ? Severity::Accepted
          : isMemoryBound(Found) && (!Settings.FailsNewMemoryBound || Old)
              ? Severity::Notice
          : MayFail(Found.Rule) && !Found.RestsOnEstimate &&
                  !(IsExcused && Found.SpeedUp) && !isFirstVersion(Old, Found)
              ? Severity::Failure
              : Severity::Warning,
          &Kernel, Found);
  }

  GateReport &Whole;
  GateOutcome &Result;
  const BaselineFile &Stored;
  const GateSettings &Settings;
  SeenFiles Covers;
  EditedLines IsEdited;
  bool Accepts;
  std::string GpuName;
  BaselineModels Recorded;
  std::set<std::tuple<Location, std::string, Severity>> Shown;
  std::map<std::string, unsigned> Namesakes;
};

} // namespace

GateReport judgeGate(Survey Seen, std::string BaselinePath,
                     const BaselineFile &Before, const ProjectSettings &Project,
                     SeenFiles Covers, EditedLines IsEdited, bool Accepts) {
  GateReport Whole{std::move(Seen), {.BaselinePath = std::move(BaselinePath)}};
  Judge Gate(Whole, Before, Project.Gate, Covers, IsEdited, Accepts);
  for (const auto &OnGpu : Whole.Gpus)
    Gate.judgeGpu(OnGpu);
  Gate.judgeSuppressions();
  Gate.judgeLostBudgets();
  if (Whole.Scope.IsWhole)
    Gate.judgeSettings(Project);
  Gate.judgeProblems();
  Gate.explainModels();
  Whole.Outcome.Passes &= Whole.Problems.empty();
  return Whole;
}

} // namespace roofline
