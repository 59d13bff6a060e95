#ifndef ROOFLINE_PASSES_IR_LASTBLOCK_H
#define ROOFLINE_PASSES_IR_LASTBLOCK_H

#include "passes/ir/ControlFlow.h"

#include <array>

namespace roofline {

/// A value that says whether this block has finished last.
struct LastBlockTest {
  /// Whether it is 1 in the last block, or in the others.
  bool HoldsInLast = true;
  /// The axes of the grid whose blocks share a counter.
  std::array<bool, 3> Axes{};
};

/// Finds the idiom in which each block draws a ticket, and the one with the
/// last finishes a reduction:
///
///   if (threadIdx.x == 0) last = atomicAdd(done, 1) == gridDim.x - 1;
///   __syncthreads();
///   if (last) ...
///
/// It gives the comparison, and the values that hand it to the whole block.
llvm::DenseMap<const llvm::Value *, LastBlockTest>
findLastBlockTests(const llvm::Function &Kernel, const ControlFlow &Flow);

} // namespace roofline

#endif
