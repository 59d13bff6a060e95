#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

/// The first load of each loop that reads all of \p Array about once.
static std::vector<const AccessCost *> passesOver(const Breakdown &Detail,
                                                  const ArrayTraffic &Array) {
  std::map<unsigned, std::pair<const AccessCost *, Integer>> ByLoop;
  for (const AccessCost &Access : Detail.Accesses)
    if (Access.Space == Storage::Global && Access.Array == Array.Name &&
        !Access.IsWrite && !Access.OnData && Access.Loop != 0)
      ByLoop.try_emplace(Access.Loop, &Access, 0).first->second.second +=
          Access.Needed * Detail.Units.SectorBytes;
  std::vector<const AccessCost *> Passes;
  for (const auto &[First, Bytes] : make_second_range(ByLoop))
    if (isAtLeast(Bytes, threshold::WholePass, Array.Unique.Read) &&
        !isAtLeast(Bytes, threshold::Reused, Array.Unique.Read))
      Passes.push_back(First);
  return Passes;
}

std::vector<Finding> checkRepeatedPasses(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load)
    return {};
  const Breakdown &Detail = *In.Launch.Detail;
  Workload Fixed = *Load;
  std::vector<const AccessCost *> Worst;
  double Saved = 0;
  for (const ArrayTraffic &Array : Detail.Arrays) {
    std::vector<const AccessCost *> Passes = passesOver(Detail, Array);
    if (Array.Space != Storage::Global || Array.Name.empty() ||
        Passes.size() < 2)
      continue;
    for (const AccessCost *Again : drop_begin(Passes)) {
      Saved += Again->Requests.toDouble();
      Fixed.L1Passes -=
          l1Passes(Detail.Units, Again->Requests, Again->Transactions);
    }
    auto Beyond = [&](const Integer &Moved, const Integer &Written) {
      return greater(Moved - Written - Array.InSectors.Read, 0).toDouble();
    };
    Fixed.L2ReadBytes -= std::min(Fixed.L2ReadBytes,
                                  Beyond(Array.L2Bytes, Array.Requested.Write));
    Fixed.DramReadBytes -= std::min(
        Fixed.DramReadBytes, Beyond(Array.DramBytes, Array.InSectors.Write));
    if (Worst.empty() || Passes[1]->Requests > Worst[1]->Requests)
      Worst = std::move(Passes);
  }
  if (Worst.empty())
    return {};
  Fixed.Memory -= Saved;
  // A 64-bit address takes two instructions.
  Fixed.Other -= std::min(Fixed.Other, 2 * Saved);
  scaleWaits(Fixed, {WaitPath::L1, WaitPath::L2, WaitPath::Dram},
             std::max(0.0, 1 - Saved / Detail.GlobalRequests.Read.toDouble()));
  Finding Found{"", Worst[1]->Where,
                formatv("repeated pass over {0}: {1} loops each read all of it",
                        describeArray(Worst[0]->Array, Storage::Global),
                        Worst.size())};
  Found.Notes.push_back({Worst[0]->Where,
                         "the first pass is here; keep the values in registers "
                         "or shared memory, or join the loops"});
  return reportIfWorth(In, std::move(Found), Fixed, threshold::WorthSmallEdit);
}

} // namespace roofline
