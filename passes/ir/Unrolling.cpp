#include "passes/ir/Unrolling.h"

#include "passes/ir/Slice.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace roofline {

static bool isRunTimeSource(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const auto *Table = dyn_cast<GlobalVariable>(
        getUnderlyingObject(Load->getPointerOperand(), 0));
    return !Table || !Table->isConstant() || !Table->hasDefinitiveInitializer();
  }
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !isa<MinMaxIntrinsic>(Call) &&
           Call->getIntrinsicID() != Intrinsic::abs;
  return yieldsData(I);
}

/// The test that bounds a loop, whatever else may end it early.
static const Value *boundOf(const Loop &L) {
  for (const BasicBlock *Block : {L.getLoopLatch(), L.getHeader()})
    if (const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
        Branch && Branch->isConditional())
      return Branch->getCondition();
  return nullptr;
}

/// Whether a branch that is left to run time decides how, or when, a block is
/// entered.
bool Unrolling::isChosenAtRunTime(const BasicBlock &Join,
                                  const DominatorTree &Dominators) const {
  const DomTreeNode *Above = Dominators[&Join]->getIDom();
  for (const BasicBlock *From : predecessors(&Join))
    for (const DomTreeNode *Node = Dominators[From];
         Node && Node != Above->getIDom(); Node = Node->getIDom())
      if (!isConstant(*Node->getBlock()->getTerminator()))
        return true;
  return false;
}

Unrolling::Unrolling(const Function &Kernel, const ControlFlow &Flow) {
  const LoopInfo &Loops = Flow.loops();
  SmallVector<const Value *> Seeds(make_pointer_range(Kernel.args()));
  for (const Instruction &I : instructions(Kernel))
    if (isRunTimeSource(I))
      Seeds.push_back(&I);
  do {
    spread(std::exchange(Seeds, {}), AtRunTime);
    for (const Loop *L : Loops.getLoopsInPreorder()) {
      const Value *Bound = boundOf(*L);
      bool Unrolls = Bound && isConstant(*Bound) &&
                     !getBooleanLoopAttribute(L, "llvm.loop.unroll.disable");
      if (!Unrolls && Rolled.insert(L).second)
        append_range(Seeds, make_pointer_range(L->getHeader()->phis()));
    }
    for (const BasicBlock &Block : Kernel)
      if (!Loops.isLoopHeader(&Block) &&
          any_of(Block.phis(),
                 [&](const PHINode &Phi) { return isConstant(Phi); }) &&
          isChosenAtRunTime(Block, Flow.dominators()))
        append_range(Seeds, make_pointer_range(Block.phis()));
  } while (!Seeds.empty());
}

} // namespace roofline
