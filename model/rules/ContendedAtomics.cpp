#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkContendedAtomics(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load)
    return {};
  // Adding up within a warp, and then a block, leaves one update for each.
  Workload Fixed = *Load;
  std::map<StringRef, double> SerialByArray;
  const Contention *Worst = nullptr;
  double MostSaved = 0;
  for (const Contention &Each : In.Launch.Detail->Atomics) {
    bool IsShared = Each.Space == Storage::Shared;
    double Fewer = Each.OnData ? 1 : Each.Rivals;
    if (!IsShared && !Each.OnData && Each.SerialTurns > Each.Turns / 8)
      Fewer *=
          std::clamp(Each.Requests / Load->Blocks, 1.0, Load->warpsPerBlock());
    double Saved = Each.Turns * (1 - 1 / Fewer);
    (IsShared ? Fixed.SharedAtomicTurns : Fixed.AtomicTurns) -= Saved;
    SerialByArray[Each.Array] += Each.SerialTurns / Fewer;
    if (Saved > MostSaved) {
      MostSaved = Saved;
      Worst = &Each;
    }
  }
  if (!Worst)
    return {};
  Fixed.SerialAtomicTurns = *max_element(make_second_range(SerialByArray));
  Finding Found{"", Worst->Where,
                formatv("contended atomic on {0}: {1}, so they take turns",
                        describeArray(Worst->Array, Worst->Space),
                        Worst->Rivals >= 2
                            ? rounded(Worst->Rivals) +
                                  (Worst->IsSwap ? " or more" : "") +
                                  " lanes of a warp update one address"
                            : "all warps update the same few addresses")};
  Found.Notes.push_back({Found.Where, "add up within each warp and block "
                                      "first, and let one thread update it"});
  return reportIfWorth(In, std::move(Found), Fixed, threshold::WorthFixing);
}

} // namespace roofline
