#include "model/rules/Waste.h"

#include "model/rules/Describe.h"
#include "specs/Ceilings.h"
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
  Ceilings Rates(On);
  Roof Longest{Limiter::Dram, W.Dram / On.DramBytesPerSecond};
  for (auto [Name, Bytes, Rate] :
       {std::tuple{Limiter::L2, W.L2, Rates.L2Bytes.Value},
        {Limiter::L1, W.L1, Rates.L1Bytes.Value},
        {Limiter::Shared, W.Shared, Rates.SharedBytes.Value}})
    if (Rate > 0 && Bytes / Rate > Longest.Seconds)
      Longest = {Name, Bytes / Rate};
  return Longest;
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
  constexpr double BusyShare = 0.25, OfTheWorst = 0.25, Noticeable = 1e-6;
  constexpr size_t MaxFindings = 3;
  const LaunchReport &Launch = In.Launch;
  // A wrong guess about the data can account for a slight slowdown by itself.
  bool GuessesData = any_of(Launch.Work.Assumptions, [](const Assumption &A) {
    return A.Why == Assumption::Data;
  });
  double Slower = GuessesData ? 1.5 : 1.25;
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
  bool Slows = Before >= Slower * After && Before - After >= Noticeable;

  bool WaitsForMemory =
      is_contained({Limiter::Dram, Limiter::L2, Limiter::L1, Limiter::Shared},
                   Launch.lowestRoof().Name);

  std::vector<Finding> Findings;
  for (const auto &[Busy, W] : Ranked) {
    bool Matters = Slows ? Busy.Seconds >= OfTheWorst * Ranked[0].first.Seconds
                         : W->IsSevere && WaitsForMemory &&
                               Busy.Seconds >= Noticeable &&
                               Busy.Seconds >= BusyShare * Before;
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
