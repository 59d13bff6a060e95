#include "passes/ir/InstructionCosts.h"

#include "passes/Guesses.h"
#include "passes/ir/Markers.h"
#include "passes/ir/Narrowing.h"
#include "support/LlvmVersions.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace roofline {

InstructionCosts::InstructionCosts(const Function &Kernel,
                                   const LoopInfo &Loops,
                                   const Unrolling &Unrolled)
    : Loops(Loops), Unrolled(Unrolled) {
  for (const BasicBlock *Block : ReversePostOrderTraversal(&Kernel))
    if (const Loop *L = Loops.getLoopFor(Block))
      for (const Instruction &I : *Block)
        if (I.getType()->isIntOrPtrTy()) {
          Change Found = findChange(I, *L);
          Changes[&I] = Found;
        }
}

InstructionCosts::Change InstructionCosts::changeOf(const Value &V,
                                                    const Loop &L) const {
  return L.isLoopInvariant(&V) ? Change::Never
                               : lookupOr(Changes, &V, Change::Irregularly);
}

InstructionCosts::Change InstructionCosts::findChange(const Instruction &I,
                                                      const Loop &L) const {
  if (const auto *Phi = dyn_cast<PHINode>(&I)) {
    if (Phi->getParent() != L.getHeader())
      return Change::Irregularly;
    const auto *Next =
        dyn_cast<Instruction>(Phi->getIncomingValueForBlock(L.getLoopLatch()));
    bool Steps = Next &&
                 (Next->getOpcode() == Instruction::Add ||
                  isa<GetElementPtrInst>(Next)) &&
                 Next->getOperand(0) == Phi &&
                 !isa<LoadInst>(Next->getOperand(1));
    return Steps ? Change::Evenly : Change::Irregularly;
  }
  if (specialRegisterOf(I))
    return Change::Never;
  if (I.mayReadOrWriteMemory())
    return Change::Irregularly;
  unsigned Changing = 0;
  for (const Value *Operand : I.operand_values()) {
    Change How = changeOf(*Operand, L);
    if (How == Change::Irregularly)
      return How;
    Changing += How == Change::Evenly ? 1 : 0;
  }
  if (Changing == 0)
    return Change::Never;
  bool IsLinear =
      isa<CastInst, GetElementPtrInst>(I) ||
      is_contained({Instruction::Add, Instruction::Sub}, I.getOpcode()) ||
      (Changing == 1 &&
       is_contained({Instruction::Mul, Instruction::Shl}, I.getOpcode()));
  return IsLinear ? Change::Evenly : Change::Irregularly;
}

/// A remainder beside its quotient takes one instruction more, and a power of
/// two a shift.
static double divisionCost(const Instruction &I, bool DivisorIsHoisted) {
  bool IsSigned =
      I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  bool IsWide = I.getType()->isIntegerTy(64);
  bool IsRemainder =
      I.getOpcode() == Instruction::SRem || I.getOpcode() == Instruction::URem;
  const Value *Dividend = I.getOperand(0), *Divisor = I.getOperand(1);
  if (IsRemainder && !isa<Constant>(Dividend) &&
      any_of(Dividend->users(), [&](const User *Other) {
        const auto *Quotient = dyn_cast<BinaryOperator>(Other);
        return Quotient &&
               Quotient->getOpcode() ==
                   (IsSigned ? Instruction::SDiv : Instruction::UDiv) &&
               Quotient->getOperand(1) == Divisor;
      }))
    return 1;
  if (const auto *Known = dyn_cast<ConstantInt>(Divisor))
    return Known->getValue().isPowerOf2()
               ? (IsSigned ? 2 : 1)
               : (IsWide ? guess::WideConstantDivision
                         : guess::ConstantDivision);
  return (IsSigned || IsWide ? guess::SignedOrWideDivision
                             : guess::UnsignedDivision) +
         (DivisorIsHoisted ? 0 : guess::Reciprocal);
}

static double callCost(const CallBase &Call) {
  if (std::optional<SpecialRegister> Register = specialRegisterOf(Call))
    return Register->isConstantInLaunch() ? 0 : 1;
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call);
      Intrinsic &&
      (Intrinsic->isAssumeLikeIntrinsic() || isa<MemIntrinsic>(Call) ||
       is_contained({Intrinsic::fabs, Intrinsic::annotation, Intrinsic::expect},
                    Call.getIntrinsicID())))
    return 0;
  if (Target::of(Call).kindOf(Call) == CallKind::RegisterMove)
    return 0;
  // The markers before a lowered call stand for it.
  const Instruction *Before = Call.getPrevNode();
  return isMarker(Call) || (isLowered(Call) && Before && isMarker(*Before) &&
                            !isDataMarker(*Before))
             ? 0
             : 1;
}

double InstructionCosts::overheadOf(const Instruction &I) const {
  const Loop *L = Loops.getLoopFor(I.getParent());

  double Copies = L && L->isInnermost() ? guess::PartialUnrolling : 1;
  if (const auto *Branch = dyn_cast<BranchInst>(&I)) {
    if (!Branch->isConditional() ||
        Unrolled.isConstant(*Branch->getCondition()))
      return 0;
    return L && L->isLoopLatch(I.getParent()) ? 2 / Copies : 1;
  }
  if (isa<ReturnInst>(I))
    return 1;
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) ||
      (!I.mayHaveSideEffects() && (I.use_empty() || Unrolled.isConstant(I))))
    return 0;
  if (Change How =
          L ? lookupOr(Changes, &I, Change::Irregularly) : Change::Irregularly;
      How != Change::Irregularly)
    return How == Change::Evenly && isa<GetElementPtrInst>(I) &&
                   !Unrolled.unrolls(*L)
               ? 1 / Copies
               : 0;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return callCost(*Call);
  if (const auto *Element = dyn_cast<GetElementPtrInst>(&I))
    return all_of(
               Element->indices(),
               [&](const Value *Index) { return Unrolled.isConstant(*Index); })
               ? 0
               : 1;
  if (I.isIntDivRem())
    return divisionCost(I, L && L->isLoopInvariant(I.getOperand(1)));
  if (isa<CmpInst>(I) && L && I.hasOneUse() &&
      I.user_back() == L->getLoopLatch()->getTerminator())
    return 1 / Copies;
  if (isa<BinaryOperator, CmpInst, SelectInst>(I)) {
    // A predicate is combined by the comparison that sets it.
    if (isFused(I) || (I.getType()->isIntegerTy(1) && !isa<CmpInst>(I)))
      return 0;
    return I.getOperand(1)->getType()->isIntegerTy(64) ? 2 : 1;
  }
  if (!isa<CastInst>(I) || isa<BitCastInst>(I))
    return 0;
  Type *From = I.getOperand(0)->getType(), *To = I.getType();
  if (From->isDoubleTy() || To->isDoubleTy())
    return isFp64Conversion(I) ? 1 : 0;
  return From->isFPOrFPVectorTy() || To->isFPOrFPVectorTy() ? 1 : 0;
}

InstructionCost InstructionCosts::of(const Instruction &I,
                                     const BlockWork &Work) const {
  InstructionCost Cost{static_cast<double>(Work.MathArithmetic),
                       static_cast<double>(Work.MathOverhead),
                       Work.SpecialFunctions};
  if (Cost.Arithmetic + Cost.Overhead > 0)
    return Cost;
  if (Work.hasFlops()) {
    bool Runs = Work.MachineFlops != ByPrecision<int64_t>{};
    Cost.Arithmetic = Runs && !isFused(I) && Work.Accesses.empty() ? 1 : 0;
    return Cost;
  }
  Cost.Overhead = overheadOf(I);
  Cost.Fp64Conversions = Cost.Overhead > 0 && isFp64Conversion(I) ? 1 : 0;
  return Cost;
}

} // namespace roofline
