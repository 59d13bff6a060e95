#include "passes/ir/Unrolling.h"

#include "passes/Guesses.h"
#include "passes/ir/MathLibrary.h"
#include "passes/ir/Slice.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace roofline {

static bool isRunTimeSource(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const auto *Table = dyn_cast<GlobalVariable>(
        getUnderlyingObject(Load->getPointerOperand(), 0));
    return !Table || !Table->isConstant() || !Table->hasDefinitiveInitializer();
  }
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !isa<MinMaxIntrinsic>(Call) && mathFunctionName(*Call).empty() &&
           Call->getIntrinsicID() != Intrinsic::abs;
  return yieldsData(I);
}

static const Value *testOf(const BasicBlock &Block) {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  return Branch && Branch->isConditional() ? Branch->getCondition() : nullptr;
}

/// An upper limit on \p V. `if (n > 8) n = 8` is still a branch here.
static int64_t mostOf(const Value &V) {
  using namespace PatternMatch;
  if (const auto *Phi = dyn_cast<PHINode>(&V);
      Phi && Phi->getNumIncomingValues() == 2)
    for (unsigned Kept : {0, 1}) {
      const auto *Limit =
          dyn_cast<ConstantInt>(Phi->getIncomingValue(1 - Kept));
      const auto *Branch =
          dyn_cast<BranchInst>(Phi->getIncomingBlock(Kept)->getTerminator());
      const auto *Test = Branch && Branch->isConditional()
                             ? dyn_cast<ICmpInst>(Branch->getCondition())
                             : nullptr;
      if (Limit && Test && Test->getOperand(0) == Phi->getIncomingValue(Kept) &&
          Test->getOperand(1) == Limit &&
          (ICmpInst::isGT(Test->getPredicate()) ||
           ICmpInst::isGE(Test->getPredicate())))
        return Limit->getSExtValue();
    }
  return V.getType()->isIntegerTy() && V.getType()->getIntegerBitWidth() <= 64
             ? computeConstantRange(&V, true).getSignedMax().getSExtValue()
             : INT64_MAX;
}

/// Whether \p Test ends \p L after a number of trips that has a known limit, as
/// `i < 8 && i < n` and `i < min(n, 8)` do.
bool Unrolling::limits(const Value &Test, const Loop &L) const {
  using namespace PatternMatch;

  if (isConstant(Test))
    return true;
  const Value *A = nullptr, *B = nullptr;
  if (match(&Test, m_LogicalOp(m_Value(A), m_Value(B))))
    return limits(*A, L) || limits(*B, L);
  const auto *Compare = dyn_cast<ICmpInst>(&Test);
  if (!Compare || !isConstant(*Compare->getOperand(0)) ||
      isa<Constant>(Compare->getOperand(0)))
    return false;
  bool IsAsked = getBooleanLoopAttribute(&L, "llvm.loop.unroll.enable");
  const Value &Bound = *Compare->getOperand(1);
  return L.isLoopInvariant(&Bound) &&
         mostOf(Bound) <=
             (IsAsked ? guess::UnrolledLimitWithPragma : guess::UnrolledLimit);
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
      auto IsBound = [&](const BasicBlock *Block) {
        return L->isLoopExiting(Block) &&
               Flow.dominators().dominates(Block, L->getLoopLatch()) &&
               testOf(*Block) && limits(*testOf(*Block), *L);
      };
      bool Unrolls = any_of(L->blocks(), IsBound) &&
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
