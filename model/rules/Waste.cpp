#include "model/rules/Waste.h"

#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Waste>
groupByArray(const Breakdown &Detail,
             function_ref<bool(const AccessCost &)> IsWasteful) {
  std::map<StringRef, Waste> ByName;
  for (const AccessCost &Access : Detail.Accesses)
    if (IsWasteful(Access))
      ByName[Access.Array].Accesses.push_back(&Access);
  std::vector<Waste> Groups;
  for (Waste &Group : make_second_range(ByName)) {
    sort(Group.Accesses, [](const AccessCost *A, const AccessCost *B) {
      return std::tuple(B->excess(), B->Transactions, A) <
             std::tuple(A->excess(), A->Transactions, B);
    });
    Groups.push_back(std::move(Group));
  }
  return Groups;
}

/// The level that \p W keeps busy for longest.
static Roof busiest(const Waste &W, const Gpu &On) {
  Demand Wasted;
  Wasted.DramBytes = W.Dram;
  Wasted.L2Bytes = W.L2;
  Wasted.L1Bytes = W.L1;
  Wasted.SharedBytes = W.Shared;
  return Wasted.workRoofs(On).front();
}

static void noteOtherLines(const Waste &W, Finding &Found) {
  constexpr size_t MaxOthers = 2;
  std::set<unsigned> Lines{Found.Where.Line};
  for (const AccessCost *Other : W.Accesses)
    if (Lines.size() <= MaxOthers && Lines.insert(Other->Where.Line).second)
      Found.Notes.push_back(
          {Other->Where, "likewise this " + describeAccess(*Other)});
}

std::vector<Finding>
reportWaste(const RuleInput &In, ArrayRef<Waste> All,
            function_ref<Finding(const Waste &)> Describe) {
  constexpr size_t MaxFindings = 3;
  const LaunchReport &Launch = In.Launch;
  double Slower = Launch.Work.first(Assumption::Data)
                      ? threshold::WasteSlowdownOnGuess
                      : threshold::WasteSlowdown;
  // One array's waste can hide another's, so they are priced together.
  Demand Lean(Launch.Call, Launch.Work, *Launch.Detail);
  std::vector<std::pair<Roof, const Waste *>> Ranked;
  for (const Waste &W : All) {
    Lean.DramBytes -= W.Dram;
    Lean.L2Bytes -= W.L2;
    Lean.L1Bytes -= W.L1;
    Lean.SharedBytes -= W.Shared;
    Ranked.emplace_back(busiest(W, In.On), &W);
  }
  sort(Ranked, [](const auto &A, const auto &B) {
    return std::pair(-A.first.Seconds, A.second) <
           std::pair(-B.first.Seconds, B.second);
  });
  double Before = Launch.lowestRoof().Seconds, After = Lean.roofSeconds(In.On);
  bool Slows = Before >= Slower * After &&
               Before - After >= threshold::NoticeableSeconds;

  bool WaitsForMemory =
      is_contained({Limiter::Dram, Limiter::L2, Limiter::L1, Limiter::Shared},
                   Launch.lowestRoof().Name);

  std::vector<Finding> Findings;
  for (const auto &[Busy, W] : Ranked) {
    bool Matters =
        Slows ? Busy.Seconds >=
                    threshold::ShareOfWorstWaste * Ranked[0].first.Seconds
              : W->IsSevere && WaitsForMemory &&
                    Busy.Seconds >= threshold::NoticeableSeconds &&
                    Busy.Seconds >= threshold::SevereWasteShare * Before;
    if (!Matters || Findings.size() == MaxFindings)
      continue;
    Finding &Found = Findings.emplace_back(Describe(*W));
    std::string Kernel = describeKernel(In.Kernel, Launch), Cost;
    if (Slows) {
      Found.Message += formatv("; {0}{1} needs {2} times as long on {3}",
                               All.size() > 1 ? "with others like it, " : "",
                               Kernel, rounded(Before / After), In.On.Name);
      Cost = formatv("needs {0}, and would need {1}", describeRoofTime(Launch),
                     withUnit(After, "s"));
    } else {
      Found.Message +=
          formatv("; that occupies {0} for {1}% of the roof time of {2} on {3}",
                  describeLimiter(Busy.Name),
                  rounded(100 * Busy.Seconds / Before), Kernel, In.On.Name);
      Cost = formatv("needs {0}, limited by {1}", describeRoofTime(Launch),
                     describeLimiter(Launch.lowestRoof().Name));
    }
    if (const AccessCost &Worst = *W->Accesses.front();
        Worst.Where == Found.Where && !Worst.CalledFrom.File.empty())
      Found.Notes.push_back({Worst.CalledFrom, "called from here"});
    noteOtherLines(*W, Found);
    Found.Notes.push_back(aboutLaunch(In.Kernel, Launch, Cost));
  }
  return Findings;
}

} // namespace roofline
