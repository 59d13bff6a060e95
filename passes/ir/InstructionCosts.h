#ifndef ROOFLINE_PASSES_IR_INSTRUCTIONCOSTS_H
#define ROOFLINE_PASSES_IR_INSTRUCTIONCOSTS_H

#include "passes/ir/Unrolling.h"
#include "passes/ir/Work.h"

namespace roofline {

/// An estimate of the machine instructions behind one of the IR, apart from
/// loads and stores. Fractions are those of partly unrolled loops.
struct InstructionCost {
  double Arithmetic = 0, Overhead = 0;
  int64_t SpecialFunctions = 0, Fp64Conversions = 0;
};

class InstructionCosts {
public:
  InstructionCosts(const llvm::Function &Kernel, const llvm::LoopInfo &Loops,
                   const Unrolling &Unrolled);

  /// \p Work is what classify() says of \p I.
  InstructionCost of(const llvm::Instruction &I, const BlockWork &Work) const;

private:
  /// How an integer or a pointer changes from one iteration to the next.
  enum class Change : uint8_t { Never, Evenly, Irregularly };

  Change changeOf(const llvm::Value &V, const llvm::Loop &L) const;
  Change findChange(const llvm::Instruction &I, const llvm::Loop &L) const;
  double overheadOf(const llvm::Instruction &I) const;

  const llvm::LoopInfo &Loops;
  const Unrolling &Unrolled;
  llvm::DenseMap<const llvm::Value *, Change> Changes;
};

} // namespace roofline

#endif
