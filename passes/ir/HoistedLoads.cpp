#include "passes/ir/HoistedLoads.h"

#include "passes/Budgets.h"

#include "llvm/Analysis/Loads.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace roofline {

static Value *justStored(LoadInst &Load) {

  BasicBlock *Block = Load.getParent();
  BasicBlock::iterator From = Load.getIterator();
  for (unsigned Step = 0; Step < budget::ForwardingBlocks; ++Step) {
    bool IsAnotherLoad = false;
    if (Value *Found = FindAvailableLoadedValue(&Load, Block, From,
                                                budget::ForwardingInstructions,
                                                nullptr, &IsAnotherLoad))
      return IsAnotherLoad || Found->getType() != Load.getType() ? nullptr
                                                                 : Found;
    if (From != Block->begin() || !Block->getSinglePredecessor())
      break;
    Block = Block->getSinglePredecessor();
    From = Block->end();
  }
  return nullptr;
}

bool forwardStoresToHoistedLoads(Function &Kernel) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(Kernel)))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      if (Value *Stored = justStored(*Load)) {
        Load->replaceAllUsesWith(Stored);
        Load->eraseFromParent();
        Changed = true;
      }
  return Changed;
}

} // namespace roofline
