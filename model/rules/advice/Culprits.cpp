#include "model/rules/advice/Culprits.h"

#include <cassert>

using namespace llvm;

namespace roofline {

Integer bytesAt(Limiter Level, const ArrayTraffic &Array) {
  assert(is_contained({Limiter::Dram, Limiter::L2, Limiter::L1}, Level));
  return Level == Limiter::Dram ? Array.DramBytes
         : Level == Limiter::L2 ? Array.L2Bytes
                                : Array.L1Bytes;
}

const ArrayTraffic *
busiestArray(const AdviceInput &In, Storage Space,
             function_ref<Integer(const ArrayTraffic &)> Amount) {
  const ArrayTraffic *Busiest = nullptr;
  Integer Sum = 0;
  for (const ArrayTraffic &A : In.Detail.Arrays)
    if (A.Space == Space) {
      Sum += Amount(A);
      if (!Busiest || Amount(A) > Amount(*Busiest))
        Busiest = &A;
    }
  const Integer &All = In.Lowest.Name == Limiter::Dram ? In.Work.DramBytes
                       : In.Lowest.Name == Limiter::L2 ? In.Detail.L2Bytes
                                                       : In.Detail.L1Bytes;
  return isMoreThan(Sum, threshold::NotableTraffic, All) ? Busiest : nullptr;
}

const AccessCost *mostWastefulAccess(const Breakdown &Detail, Storage Space) {
  assert(Space != Storage::Local && "its transactions are not added up");
  const AccessCost *Worst = nullptr;
  Integer Excess = 0;
  for (const AccessCost &A : Detail.Accesses)
    if (A.Space == Space &&
        isAtLeast(A.Transactions, threshold::WastefulAccess, A.Needed)) {
      Excess += A.excess();
      // L1 can absorb the excess of a load, but not that of a store.
      if (!Worst || A.excess() > Worst->excess() ||
          (A.excess() == Worst->excess() && A.IsWrite && !Worst->IsWrite))
        Worst = &A;
    }
  const Traffic &All =
      Space == Storage::Global ? Detail.GlobalSectors : Detail.SharedWavefronts;
  return isMoreThan(Excess, threshold::NotableExcess, All.total()) ? Worst
                                                                   : nullptr;
}

bool hasNarrowRequests(const Breakdown &Detail, Storage Space) {
  Integer Narrow = 0, Others = 0;
  for (const AccessCost &A : Detail.Accesses)
    if (A.Space == Space)
      (A.Width < Detail.Units.WidestAccess && !A.OnData ? Narrow : Others) +=
          A.Requests;
  return Narrow > Others;
}

bool isNearLowest(const AdviceInput &In, Limiter Name, double Share) {
  return any_of(In.Launch.Roofs, [&](const Roof &Each) {
    return Each.Name == Name && Each.Seconds >= Share * In.Lowest.Seconds;
  });
}

bool takesRoofTime(const AdviceInput &In, const Integer &Count, double Rate) {
  return Rate > 0 &&
         Count.toDouble() / Rate * threshold::NotableGain >= In.Lowest.Seconds;
}

double peakGain(const AdviceInput &In, Precision Other) {
  return In.On.Peak[Other] / In.On.Peak[In.Launch.Result.Dominant];
}

bool waitsForDram(const AdviceInput &In) {
  const std::optional<Prediction> &Time = In.Launch.Predicted;
  return !Time || Time->shareOf(TimeCause::Dram) +
                          Time->shareOf(TimeCause::MemoryLatency) >=
                      threshold::NoticeableCause;
}

} // namespace roofline
