#include "passes/ir/Slice.h"

#include "passes/ir/Markers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace roofline {

void Slice::include(const Value &V) {
  SmallVector<const Value *> Pending{&V};
  while (!Pending.empty()) {
    const Value *Next = Pending.pop_back_val();
    if (const auto *I = dyn_cast<Instruction>(Next);
        Members.insert(Next).second && I)
      append_range(Pending, I->operand_values());
  }
}

StringRef specialRegisterName(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  return Name.consume_front("llvm.nvvm.read.ptx.sreg.") ? Name : "";
}

bool yieldsData(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  if (!Call)
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(V);
  if (StringRef Register = specialRegisterName(V); !Register.empty())
    return Register.contains("clock") || Register.contains("timer");
  return Call->isInlineAsm() || !Call->doesNotAccessMemory();
}

void Slice::findDataDependence(
    const Function &Kernel,
    function_ref<bool(const LoadInst &)> LaunchDecides) {
  SmallVector<const Value *> Pending;
  for (const Instruction &I : instructions(Kernel))
    if (const auto *Load = dyn_cast<LoadInst>(&I);
        Load ? !LaunchDecides(*Load) : yieldsData(I))
      Pending.push_back(&I);
  while (!Pending.empty())
    if (const Value *Next = Pending.pop_back_val(); OnData.insert(Next).second)
      append_range(Pending, Next->users());
}

bool isConstantOnceUnrolled(const Value &Address, const LoopInfo &Loops) {
  SmallSetVector<const Value *, 16> Seen;
  Seen.insert(&Address);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    if (isa<Constant, AllocaInst>(Seen[Next]))
      continue;
    const auto *I = dyn_cast<Instruction>(Seen[Next]);
    if (!I || isa<LoadInst, CallBase>(I))
      return false;
    Seen.insert_range(I->operand_values());
    if (isa<PHINode>(I) && Loops.isLoopHeader(I->getParent())) {
      const BasicBlock *Latch =
          Loops.getLoopFor(I->getParent())->getLoopLatch();
      const auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
      if (!Branch || !Branch->isConditional())
        Branch = dyn_cast<BranchInst>(I->getParent()->getTerminator());
      if (Branch && Branch->isConditional())
        Seen.insert(Branch->getCondition());
    }
  }
  return true;
}

} // namespace roofline
