#ifndef ROOFLINE_PASSES_IR_UNROLLING_H
#define ROOFLINE_PASSES_IR_UNROLLING_H

#include "passes/ir/ControlFlow.h"

#include "llvm/ADT/DenseSet.h"

namespace roofline {

/// What a compiler knows once it has unrolled the loops with constant bounds.
class Unrolling {
public:
  Unrolling(const llvm::Function &Kernel, const ControlFlow &Flow);

  bool unrolls(const llvm::Loop &L) const { return !Rolled.contains(&L); }
  /// A local array's address counts as a constant; one that is only ever
  /// reached through constants can stay in registers.
  bool isConstant(const llvm::Value &V) const {
    return !AtRunTime.contains(&V);
  }

private:
  bool limits(const llvm::Value &Test, const llvm::Loop &L) const;
  bool isChosenAtRunTime(const llvm::BasicBlock &Join,
                         const llvm::DominatorTree &Dominators) const;

  llvm::DenseSet<const llvm::Loop *> Rolled;
  llvm::DenseSet<const llvm::Value *> AtRunTime;
};

} // namespace roofline

#endif
