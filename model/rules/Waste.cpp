#include "model/rules/Waste.h"

#include "model/Thresholds.h"
#include "model/rules/Describe.h"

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

static void takeOut(const Waste &W, const Geometry &Units, Workload &From) {
  auto Reduce = [](double &Figure, double By) {
    Figure = std::max(0.0, Figure - By);
  };
  auto ReduceBoth = [&](double &Read, double &Write, double By) {
    bool IsWrite = W.Accesses.front()->IsWrite;
    double &First = IsWrite ? Write : Read;
    Reduce(IsWrite ? Read : Write, std::max(0.0, By - First));
    Reduce(First, By);
  };
  auto PassBytes = static_cast<double>(Units.WavefrontBytes);
  ReduceBoth(From.DramReadBytes, From.DramWriteBytes, W.Dram);
  ReduceBoth(From.L2ReadBytes, From.L2WriteBytes, W.L2);
  for (const AccessCost *Access : W.Accesses) {
    Reduce(From.JoinableBytes, joinedBytes(Units, *Access).toDouble());
    Reduce(From.StoreLines, storeLines(Units, *Access));
  }
  Reduce(From.L1Passes, W.L1 / PassBytes);
  Reduce(From.L1ExtraLines, W.Lines);
  Reduce(From.SharedWavefronts, W.Shared / PassBytes);
  Reduce(From.Memory, W.Requests);
  if (W.Accesses.front()->Space == Storage::Local)
    Reduce(From.LocalBytes, W.L1);
}

std::vector<Finding>
reportWaste(const RuleInput &In, ArrayRef<Waste> All,
            function_ref<Finding(const Waste &)> Describe) {
  constexpr size_t MaxFindings = 3;
  const Breakdown &Detail = *In.Launch.Detail;
  if (All.empty())
    return {};
  // One array's waste can hide another's, so they are priced together.
  Workload Lean = Detail.Load;
  std::vector<std::pair<double, const Waste *>> Ranked;
  for (const Waste &W : All) {
    takeOut(W, Detail.Units, Lean);
    Ranked.emplace_back(-busiest(W, In.On).Seconds, &W);
  }
  sort(Ranked);
  Price Gain(In, Lean);

  std::vector<Finding> Findings;
  for (const auto &[Busy, W] : Ranked) {
    if (Busy > threshold::ShareOfWorstWaste * Ranked[0].first ||
        Findings.size() == MaxFindings ||
        !Gain.reaches(W->IsSevere ? threshold::GainOfSevereWaste
                                  : threshold::WorthFixing))
      continue;
    Finding &Found = Findings.emplace_back(Describe(*W));
    if (const AccessCost &Worst = *W->Accesses.front();
        Worst.Where == Found.Where && !Worst.CalledFrom.File.empty())
      Found.Notes.push_back({Worst.CalledFrom, "called from here"});
    noteOtherLines(*W, Found);
    Gain.addTo(Found, All.size() > 1);
  }
  return Findings;
}

} // namespace roofline
