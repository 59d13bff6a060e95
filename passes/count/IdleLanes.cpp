#include "passes/count/IdleLanes.h"

#include "passes/Budgets.h"
#include "passes/warp/WarpSample.h"

using namespace llvm;

namespace roofline {

IdleLanes::IdleLanes(const Execution &Of, const Dim3 &Block,
                     DomainCounter &Times) {
  Budget Steps(budget::WarpSteps);
  for (const BlockRun &Run : Of.Runs) {
    if (Run.Work->Unmasked.empty() || Times[Run.DomainIndex].Count == 0)
      continue;
    WarpSample Sample =
        sampleWarps(Of, Block, Of.Domains[Run.DomainIndex].Points, Steps);
    // What no sampled wave runs is so rare that a lane runs it alone.
    int64_t Active = std::max<int64_t>(Sample.Lanes, 1),
            All = std::max<int64_t>(std::ssize(Sample.Warps), 1) *
                  Of.sizes().WarpSize;
    double Count = Times[Run.DomainIndex].Count.toDouble(),
           Lanes = ratio(All, Active) * guessDivergence(Of, Run.DomainIndex);
    for (const UnmaskedProduct &Each : Run.Work->Unmasked) {
      ByProduct[Each.At].Active += Count;
      ByProduct[Each.At].Idle += Count * (Lanes - 1);
    }
  }
}

Integer IdleLanes::flopsOf(const UnmaskedProduct &Product,
                           const Integer &Count) const {
  Runs Seen = ByProduct.lookup(Product.At);
  return Seen.Idle > 0 ? scaled(Count, Seen.Idle / Seen.Active) * Product.Flops
                       : Integer(0);
}

} // namespace roofline
