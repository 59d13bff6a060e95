#ifndef ROOFLINE_PASSES_SYMBOLIC_TRACE_H
#define ROOFLINE_PASSES_SYMBOLIC_TRACE_H

#include "passes/KernelModel.h"
#include "passes/symbolic/Piecewise.h"

namespace roofline {

/// The points at which something happens.
struct Occasion {
  Region Domain;
  /// The counters of the loops round it, outermost first.
  llvm::SmallVector<Var, 4> Counters;
};

struct BlockRun {
  const BlockWork *Work;
  size_t OccasionIndex;
};

/// An access, or the part of it that has one size and goes to one memory.
struct Touch {
  const BlockWork *Work;
  const Access *Op;
  size_t OccasionIndex;
  Memory Space;
  Integer Bytes;
  /// Within the occasion's domain. For global memory, and for shared memory if
  /// lanes are followed.
  Piecewise Address;
  /// What the address rests on, apart from where the access runs.
  Doubts AddressRestsOn;
};

/// How lanes can compute a value that is not affine.
struct Recipe {
  const llvm::Instruction *Operation;
  Piecewise Left, Right;
};

/// What a launch does, as sets of points that are yet to be counted.
struct Trace {
  Trace(const KernelModel &Kernel, Scenario Data)
      : Kernel(Kernel), Data(Data) {}

  const KernelModel &Kernel;
  Scenario Data;
  Space Vars;
  DoubtTable Assumptions;
  /// The index variables of thread and block in x, y and z. They are absent if
  /// single threads were followed.
  llvm::SmallVector<Var, 6> Indices;
  /// The variables for where objects lie, and for the pointers stored in them.
  std::map<std::pair<const llvm::Value *, int64_t>, Var> Addresses;
  /// Set by sketchLaunch.
  bool IgnoresWrap = false;
  /// Set by traceLanes, which also lists the occasion of every block.
  bool FollowsLanes = false;
  std::vector<std::pair<const llvm::BasicBlock *, size_t>> Blocks;
  /// Of the constant products that rest on assumptions.
  Integer LargestProduct;
  std::vector<Occasion> Occasions;
  std::vector<BlockRun> Runs;
  std::vector<Touch> Touches;

  llvm::SmallVector<Var> spanned(const Occasion &O) const {
    return llvm::to_vector(llvm::concat<const Var>(Indices, O.Counters));
  }
  const TargetSizes &sizes() const { return Kernel.sizes(); }
  Var blockIndex(unsigned Axis) const { return Indices[3 + Axis]; }
};

/// Follows all threads of a launch at once.
Trace traceLaunch(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                  Budget &Steps);

/// Likewise, with what it takes to work out each lane's address in a warp.
Trace traceLanes(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                 Budget &Steps);

/// A quick trace for choosing sizes, in which indices never wrap.
Trace sketchLaunch(const KernelModel &Kernel, const Launch &Call,
                   Budget *Allowance = nullptr);

/// Adds one thread, by its number in the launch, to \p Into.
void traceThread(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                 Integer Thread, Budget &Steps, Trace &Into);

} // namespace roofline

#endif
