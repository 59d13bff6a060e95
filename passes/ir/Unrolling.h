#ifndef ROOFLINE_PASSES_IR_UNROLLING_H
#define ROOFLINE_PASSES_IR_UNROLLING_H

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Function;
class Loop;
class LoopInfo;
class Value;
} // namespace llvm

namespace roofline {

/// What a compiler knows once it has unrolled the loops with constant bounds.
class Unrolling {
public:
  Unrolling(const llvm::Function &Kernel, const llvm::LoopInfo &Loops);

  bool unrolls(const llvm::Loop &L) const { return !Rolled.contains(&L); }
  /// A local array's address counts as a constant; one that is only ever
  /// reached through constants can stay in registers.
  bool isConstant(const llvm::Value &V) const {
    return !AtRunTime.contains(&V);
  }

private:
  llvm::DenseSet<const llvm::Loop *> Rolled;
  llvm::DenseSet<const llvm::Value *> AtRunTime;
};

} // namespace roofline

#endif
