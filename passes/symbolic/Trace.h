#ifndef ROOFLINE_PASSES_SYMBOLIC_TRACE_H
#define ROOFLINE_PASSES_SYMBOLIC_TRACE_H

#include "passes/KernelModel.h"
#include "passes/symbolic/Piecewise.h"

namespace roofline {

/// The threads and loop iterations in which something happens.
struct Occasion {
  Region Points;
  /// The counters of the loops round it, outermost first.
  llvm::SmallVector<Var, 4> Counters;
};

struct BlockRun {
  const llvm::BasicBlock *Block;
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
  /// The Address variable of each object (at offset -1), and of each pointer
  /// that is stored in one (at its offset).
  std::map<std::pair<const llvm::Value *, int64_t>, Var> Addresses;
  /// Set by sketchLaunch.
  bool IgnoresWrap = false;
  /// Set by traceLanes, which also lists the occasion of every block.
  bool FollowsLanes = false;
  std::vector<std::pair<const llvm::BasicBlock *, size_t>> Blocks;
  /// The largest constant product that rests on an assumption. It shows when
  /// assumed sizes are out of reason.
  Integer LargestProduct;
  std::vector<Occasion> Occasions;
  std::vector<BlockRun> Runs;
  std::vector<Touch> Touches;

  /// The values that are worked out through unrolled iterations.
  const Slice &followed() const {
    return FollowsLanes ? Kernel.sharedSlice() : Kernel.slice();
  }
  /// False for parameters, and for local variables that stay in registers.
  bool isInMemory(const Touch &T) const {
    return T.Space == Memory::Local ? Kernel.isSpilled(*T.Op)
                                    : T.Space != Memory::Parameter;
  }
  /// The variables whose values make up the points of \p O.
  llvm::SmallVector<Var> spanned(const Occasion &O) const {
    return llvm::to_vector(llvm::concat<const Var>(Indices, O.Counters));
  }
  const TargetSizes &sizes() const { return Kernel.sizes(); }
  Var blockIndex(unsigned Axis) const {
    assert(!Indices.empty() && "single threads have no index variables");
    return Indices[3 + Axis];
  }

  /// The variables, the domains, and the blocks and accesses in them.
  void print(llvm::raw_ostream &OS) const;
  void dump() const;
};

/// Executes all threads of a launch at once. If there is a \p Log, the solution
/// of each loop is printed to it.
Trace traceLaunch(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                  Budget &Steps, llvm::raw_ostream *Log = nullptr);

/// Likewise, with what it takes to work out each lane's address in a warp.
Trace traceLanes(const KernelModel &Kernel, const Launch &Call, Scenario Data,
                 Budget &Steps);

/// A quick execution for choosing sizes, in which indices never wrap.
Trace sketchLaunch(const KernelModel &Kernel, const Launch &Call,
                   Budget *Allowance = nullptr);

/// Adds one thread, by its number in the launch, to \p Into.
void traceThread(const Launch &Call, Integer Number, Budget &Steps,
                 Trace &Into);

} // namespace roofline

#endif
