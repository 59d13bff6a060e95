#ifndef ROOFLINE_PASSES_IR_EMITTEDCODE_H
#define ROOFLINE_PASSES_IR_EMITTEDCODE_H

// A compiler that has unrolled a loop folds, shares and hoists arithmetic that
// the loop as written must repeat. Here it leaves 24 FMAs and no division:
//
//   for (int k = 24; k >= 1; k--) v = v * x + 1.f / (k * k);
//
// A copy of the kernel is optimised in that way, and the arithmetic that is
// left is charged to the blocks of the kernel itself, whose runs are counted.

#include "passes/ir/Unrolling.h"
#include "passes/ir/Work.h"

namespace roofline {

class PassRunner;

/// Instructions of the machine code that come from one of the kernel.
struct EmittedOperation {
  const llvm::Instruction *Source;
  /// Of each. It may be less than the source's, as when a divisor turns out to
  /// be a power of two.
  BlockWork Work;
  int64_t Copies = 0;
};

/// The floating-point instructions that run in a number of passes through a
/// block. Some may come from a loop that the block leads into.
struct EmittedBlock {
  std::vector<EmittedOperation> Operations;
  int64_t Passes = 0;
};

class EmittedCode {
public:
  EmittedCode(llvm::Function &Kernel, const ControlFlow &Flow,
              const Unrolling &Unrolled, PassRunner &Passes);

  /// Null if the block runs as it is written.
  const EmittedBlock *of(const llvm::BasicBlock &Block) const;
  /// Whether the EmittedOperations stand for \p I, in its place.
  bool replaces(const llvm::Instruction &I) const;

private:
  llvm::DenseMap<const llvm::BasicBlock *, EmittedBlock> Blocks;
};

} // namespace roofline

#endif
