#include "passes/ir/LocalScalars.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace roofline {

static bool isSeldomUsedScalar(const AllocaInst &Variable) {
  constexpr unsigned ManyUses = 16;
  return Variable.getAllocatedType()->isIntOrPtrTy() &&
         !Variable.hasNUsesOrMore(ManyUses) && isAllocaPromotable(&Variable) &&
         all_of(Variable.users(), [](const User *Use) {
           return isa<LoadInst, StoreInst>(Use) ||
                  cast<Instruction>(Use)->isLifetimeStartOrEnd();
         });
}

void promoteLocalScalars(Function &F) {
  constexpr size_t ManyBlocks = 500;
  if (F.size() < ManyBlocks)
    return;
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
  for (AllocaInst *Variable : make_filter_range(
           Variables, [](AllocaInst *V) { return isSeldomUsedScalar(*V); })) {
    SmallVector<Instruction *> Accesses;
    for (User *Use : make_early_inc_range(Variable->users()))
      if (auto *I = cast<Instruction>(Use); I->isLifetimeStartOrEnd())
        I->eraseFromParent();
      else
        Accesses.push_back(I);
    SSAUpdater Values;
    LoadAndStorePromoter(Accesses, Values, Variable->getName()).run(Accesses);
    Variable->eraseFromParent();
  }
}

} // namespace roofline
