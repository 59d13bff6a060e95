#include "model/gate/Gate.h"

#include "model/gate/Regressions.h"
#include "model/report/Comparison.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace roofline {
namespace {

class Judge {
public:
  Judge(GateResult &Result, const GateSettings &Settings, Coverage Covers,
        bool Accepts)
      : Result(Result), Settings(Settings), Covers(Covers), Accepts(Accepts) {}

  void judgeGpu(const Report &OnGpu, const Baseline &Before) {
    GpuName = OnGpu.GpuName;
    std::vector<const BaselineKernel *> Pairs =
        pairKernels(OnGpu, Before, Covers);
    for (auto [Kernel, Old] : zip(OnGpu.Kernels, Pairs)) {
      if (Old)
        compare(Kernel, *Old);
      else if (!Before.empty() && none_of(Kernel.Findings, isMemoryBound))
        add(Severity::Notice, &Kernel,
            {BaselineRule.str(), Kernel.Where,
             "kernel '" + Kernel.shortName() + "' is not in the baseline"});
      judgeFindings(Kernel, Old);
    }
    std::set<const BaselineKernel *> Paired(Pairs.begin(), Pairs.end());
    for (const BaselineKernel &Old : Before)
      if (Old.GpuName == GpuName && !Paired.contains(&Old) && Covers(Old.File))
        add(Severity::Notice, nullptr,
            {BaselineRule.str(),
             {},
             "kernel '" + Old.Name + "' is no longer in " + Old.File});
  }

  /// A suppression is in use if any instantiation needs it, on any GPU.
  void judgeSuppressions(const Report &Whole) {
    GpuName.clear();
    std::map<std::pair<Location, StringRef>,
             std::pair<const Suppression *, bool>>
        Needed;
    for (const Report *OnGpu : gpusOf(Whole))
      for (const KernelReport &Kernel : OnGpu->Kernels)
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

  /// Settings go by name, so a rename leaves them behind.
  void judgeSettings(const Report &Whole, const ProjectSettings &Project) {
    std::set<StringRef> Names(Whole.Skipped.begin(), Whole.Skipped.end());
    for (const KernelReport &Kernel : Whole.Kernels)
      Names.insert({Kernel.Name, Kernel.DisplayName,
                    StringRef(Kernel.DisplayName).split('<').first});
    for (const auto &[Name, Kernel] : Project.Kernels)
      if (!Names.contains(Name))
        add(Severity::Warning, nullptr,
            {BaselineRule.str(), Kernel.Where,
             "these settings are stale: there is no kernel '" + Name + "'"});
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
    Issue Next{std::move(Found), Level, Kernel ? Kernel->DisplayName : "",
               GpuName};
    std::string Identity = Next.Rule + Next.Where.File + Next.Kernel + GpuName +
                           (Kernel ? "" : Next.Message);
    Next.Fingerprint = utohexstr(xxh3_64bits(Identity), true, 16) + ":" +
                       utostr(++Namesakes[Identity]);
    Result.Passes &= Level != Severity::Failure;
    Result.Issues.push_back(std::move(Next));
  }

  /// The launch that does it may be new, or have other flags than its pin.
  void findNewFp64(const KernelReport &Kernel, const BaselineKernel &Old) {
    auto HasDoubles = [](const BaselineLaunch &Launch) {
      return Launch.Values.contains(PrecisionNames[Fp64].str()) ||
             Launch.Values.contains(PrecisionNames[TensorFp64].str());
    };
    if (Old.Launches.empty() || any_of(Old.Launches, HasDoubles))
      return;
    for (const LaunchReport &Launch : Kernel.Launches)
      if (HasDoubles({Launch.Call, figuresOf(Launch)}))
        return add(Severity::Failure, &Kernel,
                   {NewFp64Rule.str(),
                    Kernel.Where,
                    describeKernel(Kernel, Launch) +
                        " now computes in fp64, and did not",
                    {aboutLaunch(Kernel, Launch, "does so")}});
  }

  void compare(const KernelReport &Kernel, const BaselineKernel &Old) {
    bool HasNewFp64 = false;
    for (const LaunchPair &Pair :
         pairLaunches(Old, Kernel, Covers(Kernel.Where.File))) {
      Differences Found =
          compareLaunch(Kernel, Pair, GpuName, Settings.Tolerance);
      if (Found.IsIncomparable)
        add(Severity::Warning, &Kernel,
            {BaselineRule.str(), Kernel.Where,
             "kernel '" + Kernel.shortName() +
                 "' no longer takes the baseline's launch (" +
                 describeSizes(Pair.Before->Call) +
                 "), so it was not compared"});
      for (Finding &Regression : Found.Regressions) {
        HasNewFp64 |= Regression.Rule == NewFp64Rule;
        add(Severity::Failure, &Kernel, std::move(Regression));
      }
      for (Change &Moved : Found.Changes) {
        Moved.Kernel = Kernel.shortName();
        Moved.GpuName = GpuName;
        Moved.Fails &= !Accepts;
        Result.Changes.push_back(std::move(Moved));
      }
    }
    if (!HasNewFp64)
      findNewFp64(Kernel, Old);
  }

  /// Baselines were written before the rule saw what a strided load costs in
  /// L2. Such a load is not new if all launches still move the same bytes.
  bool wasOverlooked(const Finding &Found, const KernelReport &Kernel,
                     const BaselineKernel &Old) const {
    auto IsKnown = [&](const LaunchReport &Launch) {
      Figures Now = figuresOf(Launch);
      return any_of(Old.Launches, [&](const BaselineLaunch &Then) {
        return all_of(std::array{L1Figure, L2Figure}, [&](const char *Name) {
          double Before = Then.Values.at(Name).value_or(0);
          return std::abs(Now[Name].value_or(0) - Before) <=
                 Settings.Tolerance * Before;
        });
      });
    };
    return StringRef(Found.Message).starts_with("uncoalesced load") &&
           all_of(Kernel.Launches, IsKnown);
  }

  /// A finding is old if the baseline has one of its rule to spare: first one
  /// about the same thing, and then any, as that thing may have been renamed.
  void judgeFindings(const KernelReport &Kernel, const BaselineKernel *Old) {
    std::multiset<std::string> Spare =
        Old ? Old->Findings : std::multiset<std::string>();
    std::vector<bool> IsOld(Kernel.Findings.size());
    for (bool Exactly : {true, false})
      for (auto [Index, Found] : enumerate(Kernel.Findings))
        if (auto Same = Exactly ? Spare.find(keyOf(Found))
                                : Spare.lower_bound(Found.Rule);
            !IsOld[Index] && Same != Spare.end() &&
            StringRef(*Same).split(' ').first == Found.Rule) {
          IsOld[Index] = true;
          Spare.erase(Same);
        }
    for (auto [Index, Found] : enumerate(Kernel.Findings))
      add(IsOld[Index]                                ? Severity::Accepted
          : Old && wasOverlooked(Found, Kernel, *Old) ? Severity::Warning
          : isMemoryBound(Found) && (!Settings.FailsNewMemoryBound || Old)
              ? Severity::Notice
              : Severity::Failure,
          &Kernel, Found);
  }

  GateResult &Result;
  const GateSettings &Settings;
  Coverage Covers;
  bool Accepts;
  std::string GpuName;
  std::set<std::tuple<Location, std::string, Severity>> Shown;
  std::map<std::string, unsigned> Namesakes;
};

/// A kernel in a header may have further launches in the files that were left
/// out.
void keepUnseen(const BaselineKernel &Old, const KernelReport &Kernel,
                BaselineKernel &New) {
  std::vector<LaunchPair> Pairs = pairLaunches(Old, Kernel, false);
  size_t Own = New.Launches.size();
  for (const BaselineLaunch &Launch : Old.Launches)
    if (none_of(Pairs,
                [&](const LaunchPair &Pair) { return Pair.Before == &Launch; }))
      New.Launches.push_back(Launch);
  if (New.Launches.size() == Own)
    return;
  std::multiset<std::string> Both;
  std::ranges::set_union(Old.Findings, New.Findings,
                         std::inserter(Both, Both.end()));
  New.Findings = std::move(Both);
}

} // namespace

void judgeGate(Report &Whole, const Baseline &Before,
               const ProjectSettings &Project, Coverage Covers, bool Accepts) {
  Judge Gate(*Whole.Gate, Project.Gate, Covers, Accepts);
  for (const Report *OnGpu : gpusOf(Whole))
    Gate.judgeGpu(*OnGpu, Before);
  Gate.judgeSuppressions(Whole);
  if (Whole.Gate->IsWhole)
    Gate.judgeSettings(Whole, Project);
  Whole.Gate->Passes &= Whole.Problems.empty();
}

Baseline updatedBaseline(const Report &Whole, const Baseline &Before,
                         Coverage Covers) {
  Baseline After;
  std::set<const BaselineKernel *> Replaced;
  std::set<std::string> Gpus;
  for (const Report *OnGpu : gpusOf(Whole)) {
    Gpus.insert(OnGpu->GpuName);
    for (auto [Kernel, Old] :
         zip(OnGpu->Kernels, pairKernels(*OnGpu, Before, Covers))) {
      BaselineKernel New = recordOf(Kernel, OnGpu->GpuName);
      // One that merely looks alike may still be where it was.
      bool Replaces = Old && (Covers(Old->File) ||
                              (Old->File == New.File && Old->Name == New.Name));
      if (Replaces)
        Replaced.insert(Old);
      if (Replaces && Kernel.Launches.empty())
        New = *Old;
      else if (Replaces && !Covers(Old->File))
        keepUnseen(*Old, Kernel, New);
      After.push_back(std::move(New));
    }
  }
  for (const BaselineKernel &Old : Before)
    if (!Replaced.contains(&Old) &&
        !(Gpus.contains(Old.GpuName) && Covers(Old.File)))
      After.push_back(Old);
  return After;
}

} // namespace roofline
