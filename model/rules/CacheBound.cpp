#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Paths.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkCacheBound(const RuleInput &In) {
  const LaunchReport &Launch = In.Launch;
  const Verdict &V = Launch.Result;
  Roof Lowest = Launch.lowestRoof();
  bool AtL1 = Lowest.Name == Limiter::L1;
  if (!workloadOf(In) || (!AtL1 && Lowest.Name != Limiter::L2) ||
      waitsForAtomics(Lowest, *Launch.Detail, In.On) ||
      V.side() == Boundedness::Memory ||
      Lowest.Seconds <
          std::max(threshold::CacheSlowdown * V.ComputeSeconds,
                   V.ComputeSeconds + threshold::NoticeableSeconds))
    return {};

  // The time that each array's loads take, and the place that takes most.
  const Breakdown &Detail = *Launch.Detail;
  std::map<StringRef, std::pair<double, const AccessCost *>> Loads;
  for (const AccessCost &Access : Detail.Accesses) {
    if (Access.Space != Storage::Global || Access.IsWrite || Access.OnData)
      continue;
    auto &[Bytes, Busiest] = Loads[Access.Array];
    Bytes = AtL1 ? Bytes + l1Load(Detail.Units, Access.Requests,
                                  Access.Transactions)
                 : Detail.array(Access.Array, Access.Space)->L2Bytes.toDouble();
    if (!Busiest || Access.Transactions > Busiest->Transactions)
      Busiest = &Access;
  }
  std::vector<std::pair<double, const AccessCost *>> Reread;
  auto TimesRead = [&](const AccessCost &Access) {
    const ArrayTraffic &Array = *Detail.array(Access.Array, Access.Space);
    return ratio(Array.Requested.Read, Array.Unique.Read);
  };
  double RereadBytes = 0;
  for (const auto &[Bytes, Busiest] : make_second_range(Loads))
    if (TimesRead(*Busiest) >= threshold::CacheRereads) {
      Reread.emplace_back(Bytes, Busiest);
      RereadBytes += Bytes;
    }
  // Otherwise stores or local memory fill the cache, and tiling would not help.
  Demand Whole(Launch.Call, Launch.Work, Detail);
  if (RereadBytes <
      threshold::CacheRereadShare * (AtL1 ? Whole.L1Bytes : Whole.L2Bytes))
    return {};
  sort(Reread, [](const auto &A, const auto &B) {
    return std::tie(B.first, B.second->Transactions, A.second) <
           std::tie(A.first, A.second->Transactions, B.second);
  });

  auto DescribeReread = [&](const AccessCost &Access) {
    return formatv("each byte of {0} is read {1} times",
                   describeArray(Access.Array, Access.Space),
                   rounded(TimesRead(Access)))
        .str();
  };
  const AccessCost &Worst = *Reread[0].second;
  Finding Found{"", Worst.Where,
                formatv("{0} is right of the DRAM ridge on {1}, but {2} needs "
                        "{3} times as long as its arithmetic: {4}",
                        describeKernel(In.Kernel, Launch), In.On.Name,
                        describeLimiter(Lowest.Name),
                        rounded(Lowest.Seconds / V.ComputeSeconds),
                        DescribeReread(Worst))};
  if (Reread.size() > 1 &&
      Reread[1].first >= threshold::ShareOfWorstWaste * Reread[0].first)
    Found.Notes.push_back(
        {Reread[1].second->Where, DescribeReread(*Reread[1].second)});
  Found.Notes.push_back(
      {Worst.Where, isPython(Worst.Where.File)
                        ? "use larger blocks, so that each program reuses more"
                        : "tile it in shared memory and registers"});
  Workload Tiled = Detail.Load;
  double Left = 1 - RereadBytes / (AtL1 ? Whole.L1Bytes : Whole.L2Bytes) *
                        (1 - 1 / threshold::TileReuse);
  for (double *Figure : {&Tiled.Memory, &Tiled.L1Passes, &Tiled.L1ExtraLines,
                         &Tiled.L2ReadBytes, &Tiled.Other})
    *Figure *= Left;
  scaleWaits(Tiled, {WaitPath::L1, WaitPath::L2, WaitPath::Dram}, Left);
  return reportIfWorth(In, std::move(Found), Tiled, threshold::WorthFixing);
}

} // namespace roofline
