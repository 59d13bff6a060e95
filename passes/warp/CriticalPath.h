#ifndef ROOFLINE_PASSES_WARP_CRITICALPATH_H
#define ROOFLINE_PASSES_WARP_CRITICALPATH_H

// The longest chain of waits that one warp goes through. A compiler starts
// loads as early as it may, so in
//
//   for (int i = 0; i < n; i++) sum += x[i] * y[i];
//
// the loads of the four iterations that it unrolls are in flight together, and
// the path has n / 4 waits for memory and n for the sum. Branches, barriers,
// loops, and stores that may overlap a load keep work from starting early.

#include "passes/KernelModel.h"

namespace roofline {

struct Timing {
  /// From its start to its result.
  WaitPath Latency;
  double Instructions = 0;
  /// Whether there is a branch inside, past which nothing starts early.
  bool Branches = false;
};

struct WarpProfile {
  /// An instruction that is not listed costs nothing.
  const llvm::DenseMap<const llvm::Instruction *, Timing> &Steps;
  /// How often the warp runs each block.
  const llvm::DenseMap<const llvm::BasicBlock *, double> &Runs;
  /// Decides which of two paths is the longer.
  WaitPath Latencies;
};

struct CriticalPath {
  WaitPath Waits;
  /// The instructions that run, with unrolled loops spelled out.
  double CodeSize = 0;
};

CriticalPath criticalPathOf(const KernelModel &Kernel, const WarpProfile &Warp);

} // namespace roofline

#endif
