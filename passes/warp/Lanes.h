#ifndef ROOFLINE_PASSES_WARP_LANES_H
#define ROOFLINE_PASSES_WARP_LANES_H

#include "passes/symbolic/Execution.h"

#include <bitset>

namespace roofline {

/// Only the target's WarpSize lanes of each are used.
using LaneValues = std::array<int64_t, MaxWarpSize>;
using LaneMask = std::bitset<MaxWarpSize>;

/// The lanes of one warp that run an access, and where each goes.
struct WarpAccess {
  LaneMask Active;
  LaneValues Address{};
  /// Data decide how the addresses lie; they are taken to be side by side.
  bool OnData = false;
};

/// Computes an execution's forms for the lanes of one warp, at one iteration.
class WarpEvaluator {
public:
  /// \p Point has the block's indices and the counters; the others are 0.
  WarpEvaluator(const Execution &Of, const Dim3 &Block, int64_t Warp,
                llvm::ArrayRef<std::pair<Var, int64_t>> Point);

  /// Conditions on data are taken to hold in every lane.
  WarpAccess evaluate(const Piecewise &Value);

private:
  LaneValues evaluate(const Affine &Form);
  LaneMask holds(const Guard &When, LaneMask Among);
  /// The result holds until the next call.
  const LaneValues &valueOf(Var V);
  LaneValues compute(const LaneOperation &How);
  LaneValues guess(Var V);

  const Space &Vars;
  const TargetSizes &Sizes;
  LaneMask Present;
  llvm::SmallDenseMap<Var, LaneValues, 16> Known;
  bool OnData = false;
};

} // namespace roofline

#endif
