#include "passes/ir/Work.h"

#include "passes/ir/Markers.h"
#include "passes/ir/MathLibrary.h"
#include "passes/ir/Narrowing.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace roofline {

namespace {

class Classifier {
public:
  explicit Classifier(const Target &Arch) : Arch(Arch) {}

  void add(const Instruction &I) {
    if (const auto *Call = dyn_cast<CallBase>(&I))
      return addCall(*Call);
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      return access(I, Load->getPointerOperand(), I.getType(), false,
                    plainIf(Load->isSimple()), Load->getAlign());
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return access(I, Store->getPointerOperand(),
                    Store->getValueOperand()->getType(), true,
                    plainIf(Store->isSimple()), Store->getAlign());
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      return addAtomic(I);
    if (is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                     I.getOpcode()))
      return addPlainOperation(I);
    if (I.getOpcode() == Instruction::FDiv)
      return addDivision(I);
    if (I.getOpcode() == Instruction::FRem)
      math(I, isDouble(I) ? "fmod" : "fmodf", I.getType());
  }

  BlockWork Work;

private:
  static bool isDouble(const Value &V) {
    return V.getType()->getScalarType()->isDoubleTy();
  }

  static Precision precisionOf(const Type *T) {
    T = T->getScalarType();
    if (T->isHalfTy())
      return Fp16;
    if (T->isBFloatTy())
      return Bf16;
    return T->isFloatTy() ? Fp32 : Fp64;
  }

  static int64_t lanesOf(const Type *T) {
    const auto *Vector = dyn_cast<FixedVectorType>(T);
    return Vector ? Vector->getNumElements() : 1;
  }

  static Transfer plainIf(bool IsSimple) {
    return IsSimple ? Transfer::Plain : Transfer::Whole;
  }

  void oneFlop(const Type *T, Precision RunsIn) {
    Work.Flops[precisionOf(T)] += lanesOf(T);
    Work.MachineFlops[RunsIn] += lanesOf(T);
  }

  void addPlainOperation(const Instruction &I) {
    Precision RunsIn = isNarrowed(I) ? Fp32 : precisionOf(I.getType());
    oneFlop(I.getType(), RunsIn);
    if (!Arch.fusesMultiplyAdd(*I.getFunction()))
      Work.Unfused[RunsIn] += lanesOf(I.getType());
  }

  void math(const Instruction &I, StringRef Name, const Type *T) {
    bool Fast = isa<FPMathOperator>(I) && I.hasApproxFunc();
    addMathCost(Arch, Name, precisionOf(T), Fast, lanesOf(T), Work);
  }

  void addDivision(const Instruction &I) {
    using namespace PatternMatch;
    // Compilers multiply instead where the reciprocal is exact.
    if (const APFloat *Divisor = nullptr;
        match(I.getOperand(1), m_APFloat(Divisor)) &&
        (Divisor->getExactInverse(nullptr) || I.hasAllowReciprocal() ||
         I.hasApproxFunc()))
      return addPlainOperation(I);
    std::string Name = match(I.getOperand(0), m_FPOne()) ? "rcp" : "div";
    math(I, isDouble(I) && !isNarrowed(I) ? Name : Name + "f", I.getType());
  }

  void access(const Instruction &I, const Value *Pointer, const Value *Length,
              bool IsWrite, Transfer How, MaybeAlign Aligned) {
    Work.Accesses.push_back({&I, Pointer, Length, IsWrite,
                             Arch.memoryOf(*Pointer), How,
                             Aligned.valueOrOne().value()});
  }

  void access(const Instruction &I, const Value *Pointer, Type *Moved,
              bool IsWrite, Transfer How, MaybeAlign Aligned = {}) {
    access(I, Pointer,
           ConstantInt::get(Type::getInt64Ty(I.getContext()),
                            I.getDataLayout().getTypeStoreSize(Moved)),
           IsWrite, How, Aligned);
  }

  void addAtomic(const Instruction &I) {
    Type *Moved = I.getOperand(1)->getType();
    for (bool IsWrite : {false, true})
      access(I, I.getOperand(0), Moved, IsWrite,
             IsWrite ? Transfer::Whole : Transfer::AtomicRead);
    if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
      if (is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub},
                       Update->getOperation()))
        oneFlop(Moved, precisionOf(Moved));
  }

  void addCall(const CallBase &Call) {
    if (isLowered(Call) || readMarker(Call, Work))
      return;
    if (const auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
      if (const auto *Copy = dyn_cast<MemTransferInst>(Fill))
        access(Call, Copy->getRawSource(), Copy->getLength(), false,
               Transfer::Plain, Copy->getSourceAlign());
      return access(Call, Fill->getRawDest(), Fill->getLength(), true,
                    Transfer::Plain, Fill->getDestAlign());
    }
    if (std::string Name = mathFunctionName(Call); !Name.empty())
      return math(Call, Name,
                  Call.getArgOperand(0)->getType()->isFPOrFPVectorTy()
                      ? Call.getArgOperand(0)->getType()
                      : Call.getType());
    const Function *Callee = Call.getCalledFunction();
    if (!Callee)
      return unseen(Call,
                    "a call through a pointer runs code that is not known");
    if (Callee->isIntrinsic() && !Callee->isTargetIntrinsic())
      return;
    StringRef Name = Callee->getName();
    CallKind Kind = Arch.kindOf(Call);
    if (Kind == CallKind::Print || Kind == CallKind::Heap)
      return Work.Caveats.push_back(
          {&Call, Assumption::Convention,
           ("the memory traffic inside '" +
            (Kind == CallKind::Print ? "printf" : Name) + "' is left out")
               .str(),
           MetricSet().set(RequestedBytes).set(UniqueBytes)});
    // A failed assertion ends the launch, which then has no counts to give.
    if (Kind == CallKind::FailedAssertion)
      return;
    if (Kind == CallKind::ChildLaunch)
      return unseen(Call, "it launches another kernel");
    unseen(Call, "'" + demangle(Name) + "' " +
                     (Callee->isDeclaration()
                          ? "is not defined in this file"
                          : "is recursive or too large to follow"));
  }

  void unseen(const Instruction &I, std::string Message) {
    Work.Caveats.push_back(
        {&I, Assumption::Unseen, std::move(Message), AllMetrics});
  }

  const Target &Arch;
};

} // namespace

BlockWork classify(const BasicBlock &Block) {
  Classifier Rules(Target::of(*Block.getParent()));
  for (const Instruction &I : Block)
    Rules.add(I);
  return std::move(Rules.Work);
}

BlockWork classify(const Instruction &I) {
  Classifier Rules(Target::of(I));
  Rules.add(I);
  return std::move(Rules.Work);
}

} // namespace roofline
