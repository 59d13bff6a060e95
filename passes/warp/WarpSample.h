#ifndef ROOFLINE_PASSES_WARP_WARPSAMPLE_H
#define ROOFLINE_PASSES_WARP_WARPSAMPLE_H

#include "passes/warp/Lanes.h"

#include "llvm/ADT/SetVector.h"

namespace roofline {

/// The block indices and counters that decide which lanes are active, or how
/// their addresses lie. Any other only moves all lanes alike.
llvm::SmallSetVector<Var, 8> shapingVariables(const Space &Vars,
                                              const Piecewise &Address);

/// How many values, from 0, a variable that shapes nothing takes.
Integer valuesTaken(const Space &Vars, const Piecewise &Address, Var V);

/// Warps that stand for all that run an access, each with an equal weight.
struct WarpSample {
  /// Only those with active lanes.
  std::vector<WarpAccess> Warps;
  /// Their active lanes together.
  int64_t Lanes = 0;
  /// Whether these are all the shapes that there are.
  bool IsComplete = true;
  /// Bit n is set if the n-th warp of a block is among them.
  uint64_t WarpsOfBlock = 0;
  /// The share of the grid outside which none is.
  double ShareOfBlocks = 1;
};

/// Takes every warp of a block at every value of the shaping variables if they
/// are few, and otherwise a seeded sample. Other variables are 0.
WarpSample sampleWarps(const Execution &Of, const Dim3 &Block,
                       const Piecewise &Address, Budget &Steps);

/// A warp runs what any of its lanes does, so a condition on each lane's data
/// holds this many times more often for warps than for threads.
double guessDivergence(const Execution &Of, size_t DomainIndex);

} // namespace roofline

#endif
