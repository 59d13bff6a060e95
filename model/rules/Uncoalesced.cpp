#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Waste.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

/// The source stores a whole float4 or the like, of which only a part changed.
static bool updatesVector(const Breakdown &Detail, const AccessCost &Access) {
  const ArrayTraffic &Array = *Detail.array(Access.Array, Access.Space);
  return Access.IsWrite && Access.Stride &&
         std::abs(*Access.Stride) <= Detail.Units.WidestAccess &&
         Array.Gaps.Write != 0 && Array.Unique.Read > Array.Unique.Write;
}

static bool isUncoalesced(const AccessCost &Access) {
  return Access.Space == Storage::Global && !Access.OnData && !Access.OnGuess &&
         isAtLeast(Access.Transactions, threshold::UncoalescedSectors,
                   Access.Needed) &&
         Access.Transactions > Access.Requests * threshold::HarmlessSectors;
}

/// L1 keeps a sector for the threads of its block only, so blocks that each use
/// a part of one all fetch it from L2.
static double wastedL2Reads(const Breakdown &Detail, const ArrayTraffic &Array,
                            const Waste &W) {
  Integer Beyond = Array.L2Bytes, Excess = 0;
  for (const AccessCost &Access : Detail.Accesses)
    if (Access.Space == Storage::Global && Access.Array == Array.Name)
      Beyond -= (!Access.IsWrite && is_contained(W.Accesses, &Access)
                     ? Access.Needed
                     : Access.Transactions) *
                Detail.Units.SectorBytes;
  for (const AccessCost *Access : W.Accesses)
    if (!Access->IsWrite)
      Excess += Access->excess() * Detail.Units.SectorBytes;
  return greater(lesser(Beyond, Excess), Array.Gaps.Read).toDouble();
}

static void price(const Breakdown &Detail, Waste &W) {
  std::set<bool> Directions;
  for (const AccessCost *Access : W.Accesses) {
    W.L1 += l1Load(Detail.Units, Access->Requests, Access->Transactions) -
            l1Load(Detail.Units, Access->Requests, Access->Needed);
    W.Lines += extraLines(Detail.Units, *Access);
    // L1 passes every write on.
    if (Access->IsWrite)
      W.L2 += Access->excess().toDouble() * Detail.Units.SectorBytes;
    Directions.insert(Access->IsWrite);
  }
  const AccessCost &Worst = *W.Accesses.front();
  W.IsSevere =
      ratio(Worst.Transactions, Worst.Needed) >= threshold::SevereWaste;
  const ArrayTraffic &Array = *Detail.array(Worst.Array, Storage::Global);
  for (bool IsWrite : Directions) {
    W.Dram += Array.Gaps.side(IsWrite).toDouble();
    W.L2 += IsWrite ? 0 : wastedL2Reads(Detail, Array, W);
  }
}

static Finding describeStride(const Waste &W) {
  const AccessCost &Access = *W.Accesses.front();
  std::string Layout = "its threads' addresses are scattered";
  if (Access.Stride && std::abs(*Access.Stride) > Access.Width)
    Layout = formatv("its stride between threads is {0} bytes", *Access.Stride);
  return {"", Access.Where,
          formatv("uncoalesced {0}: {1}, so a warp uses {2} sectors where it "
                  "needs {3}",
                  describeAccess(Access), Layout,
                  rounded(ratio(Access.Transactions, Access.Requests)),
                  rounded(ratio(Access.Needed, Access.Requests)))};
}

std::vector<Finding> checkUncoalesced(const RuleInput &In) {
  if (!workloadOf(In))
    return {};
  const Breakdown &Detail = *In.Launch.Detail;
  std::vector<Waste> All = groupByArray(Detail, [&](const AccessCost &Access) {
    return isUncoalesced(Access) && !updatesVector(Detail, Access);
  });
  for (Waste &W : All)
    price(Detail, W);
  return reportWaste(In, All, describeStride);
}

} // namespace roofline
