#include "passes/symbolic/Executor.h"

#include "passes/Budgets.h"
#include "passes/ir/Markers.h"
#include "passes/ir/MathLibrary.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace roofline {

static bool isScalar(const Type *T) {
  return T->isIntOrPtrTy() || T->isFloatingPointTy();
}

static std::optional<Integer> bitsOf(const Constant *C) {
  if (!C || !isScalar(C->getType()))
    return std::nullopt;
  if (const auto *Whole = dyn_cast<ConstantInt>(C))
    return Integer::fromBits(Whole->getValue(), Whole->getBitWidth() > 1);
  if (const auto *Real = dyn_cast<ConstantFP>(C))
    return Integer::fromBits(Real->getValueAPF().bitcastToAPInt(), true);
  if (isa<ConstantPointerNull>(C))
    return 0;
  return std::nullopt;
}

static bool hasTooManyPieces(const Space &Vars, const Piecewise &Value) {
  auto IsRandom = [&](const Piece &P) {
    return any_of(P.When,
                  [&](const Constraint &B) { return Vars.randomOf(B); });
  };
  return Value.Pieces.size() > budget::Pieces ||
         (Value.Pieces.size() > budget::RandomPieces &&
          all_of(Value.Pieces, IsRandom));
}

const Piecewise &Executor::value(Frame &F, const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  Frame *Owner = &F;
  while (Owner->Level && (!I || !Owner->Level->contains(I)))
    Owner = Owner->Parent;
  if (auto Known = Owner->Values.find(&V); Known != Owner->Values.end())
    return Known->second;
  if (!I)
    return Owner->Values[&V] = evaluateOutside(V);

  Piecewise Result = evaluate(*Owner, *I);
  Arithmetic Math = arithmetic(*Owner, *I);
  if (I->getType()->isIntegerTy(1))
    Result = Result.isPiecewiseConstant()
                 ? Math.interpret(Result, 1, false)
                 : Math.compare(CmpInst::ICMP_NE, Result, Affine(), 1);
  if (I->getOpcode() == Instruction::Mul && Result.RestsOn.any())
    if (std::optional<Integer> Product = Result.constant())
      Out.LargestProduct = greater(Out.LargestProduct, *Product);
  if (I->getType()->isIntegerTy() && widthOf(*I) > 1)
    for (Piece &P : Result.Pieces)
      if (!P.Form.constant().fitsInt64() || !P.Form.content().fitsInt64())
        P.Form = P.Form.wrapped(widthOf(*I));
  size_t Size = Result.Pieces.size();
  bool Affordable = Vars.charge(2 * Size);
  if (Size > 1 && (!Affordable || Size > 4 * budget::Pieces))
    Result = Math.unknown(Result, Cause::Nonlinear);
  else
    simplifyWithin(Vars, Result,
                   Size > 1 ? domain(*Owner, *I->getParent()) : Region());
  if (hasTooManyPieces(Vars, Result))
    Result = Math.unknown(Result, Cause::Nonlinear);
  if (I->getType()->isIntegerTy(1) && !Result.isPiecewiseConstant())
    Result = Math.compare(CmpInst::ICMP_NE, Result, Affine(), 1);
  assert(!Result.empty() && "every value has a piece");
  return Owner->Values[&V] = std::move(Result);
}

Piecewise Executor::condition(Frame &F, const Value &V, const Instruction &At) {
  const Piecewise &Known = value(F, V);
  if (Known.isPiecewiseConstant())
    return Known;
  Piecewise Drawn =
      arithmetic(F, At).compare(CmpInst::ICMP_NE, Known, Affine(), 1);
  // A flag that nobody gave is the same wherever it is tested.
  if (isa<Argument>(V))
    Root.Values[&V] = Drawn;
  return Drawn;
}

Piecewise Executor::evaluateOutside(const Value &V) {
  if (const KernelInput *Input = Kernel.inputOf(V))
    return input(*Input);
  if (std::optional<Integer> Bits = bitsOf(dyn_cast<Constant>(&V)))
    return Affine(*Bits);
  if (V.getType()->isPointerTy()) {
    APInt Offset(64, 0);
    const Value *Object = V.stripAndAccumulateConstantOffsets(
        Kernel.body().getDataLayout(), Offset, true);
    if (isa<Argument, GlobalVariable>(Object))
      return addressOf(*Object) + Integer::fromBits(Offset, true);
  }
  if (const auto *Cast = dyn_cast<PtrToIntOperator>(&V))
    return value(Root, *Cast->getPointerOperand());
  if (Operator::getOpcode(&V) == Instruction::IntToPtr &&
      widthOf(*cast<User>(V).getOperand(0)) == widthOf(V))
    return value(Root, *cast<User>(V).getOperand(0));
  return Affine::of(Vars.add(var::Unknown{}, {0, INT32_MAX}));
}

Piecewise Executor::evaluate(Frame &F, const Instruction &I) {
  if (const LastBlockTest *Test = Kernel.lastBlockTest(I))
    return finishesLast(F, I, *Test);
  Arithmetic Math = arithmetic(F, I);
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return load(F, *Load);
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return Flow.loops().isLoopHeader(I.getParent()) ? carried(F, *Phi)
                                                    : merge(F, *Phi);
  if (isa<AllocaInst>(I))
    return addressOf(I);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return varyingUnknown(F, I, Cause::Data);
  if (const auto *Callee = dyn_cast<CallBase>(&I))
    return call(F, *Callee);
  if (!isScalar(I.getType()) || !isScalar(I.getOperand(0)->getType()))
    return foldByCases(F, I);

  if (const auto *Choice = dyn_cast<SelectInst>(&I))
    return select(F, *Choice);
  if (const auto *Element = dyn_cast<GetElementPtrInst>(&I))
    return offset(F, *Element);
  if (const auto *Cast = dyn_cast<CastInst>(&I))
    return convert(F, *Cast);
  if (isa<FreezeInst>(I))
    return value(F, *I.getOperand(0));
  if (const auto *Test = dyn_cast<ICmpInst>(&I)) {
    if (std::optional<Piecewise> First = arrivesFirst(F, *Test))
      return *First;
    return Math.compare(Test->getPredicate(), value(F, *I.getOperand(0)),
                        value(F, *I.getOperand(1)), widthOf(*I.getOperand(0)));
  }
  if (isa<BinaryOperator>(I) && I.getType()->isIntegerTy() &&
      Out.FollowsLanes && widthOf(I) > 1)
    return binaryByLanes(F, cast<BinaryOperator>(I));
  if (isa<BinaryOperator>(I) && I.getType()->isIntegerTy())
    return Math.binary(cast<BinaryOperator>(I).getOpcode(),
                       value(F, *I.getOperand(0)), value(F, *I.getOperand(1)),
                       widthOf(I));
  return foldByCases(F, I);
}

/// What is not affine is left to the lanes, as a LaneOperation. Where it only
/// decides a bank, as a swizzle does, that is cheaper than splitting it into
/// cases.
Piecewise Executor::binaryByLanes(Frame &F, const BinaryOperator &I) {
  Arithmetic Math = arithmetic(F, I);
  const Piecewise &A = value(F, *I.getOperand(0)),
                  &B = value(F, *I.getOperand(1));
  Instruction::BinaryOps Op = I.getOpcode();
  bool Scales = A.constant() ? Op == Instruction::Mul
                             : B.constant() && (Op == Instruction::Mul ||
                                                Op == Instruction::Shl);
  if (Op == Instruction::Add || Op == Instruction::Sub || Scales)
    return Math.binary(Op, A, B, widthOf(I));
  if (A.constant() || B.constant() || Kernel.slice().contains(I)) {
    Piecewise Result = Math.binary(Op, A, B, widthOf(I));
    if (none_of(Result.Pieces, [&](const Piece &P) {
          const Uncertainty *Worst = Vars.worstCause(P.Form);
          return Worst && Worst->Because == Cause::Nonlinear;
        }))
      return Result;
  }
  Piecewise Result = Math.unknown({A, B}, Cause::Nonlinear);
  if (auto &New = Vars.get<var::Unknown>(Result.Pieces[0].Form.firstVar());
      New.Because == Cause::Nonlinear)
    New.Computed = std::make_shared<LaneOperation>(LaneOperation{&I, A, B});
  return Result;
}

Piecewise Executor::varyingUnknown(Frame &F, const Instruction &I, Cause Why) {
  Affine Everything;
  bool IsUniform = Out.FollowsLanes && !Kernel.slice().dependsOnThread(I);
  for (Var V : concat<const Var>(Out.Indices, F.Counters))
    if (!IsUniform || !Vars.is<var::Thread>(V))
      Everything.addTerm(V, 1);
  return arithmetic(F, I).unknown(Piecewise(Everything), Why);
}

Piecewise Executor::delayed(Frame &F, const PHINode &Phi,
                            const Piecewise &Start) {
  if (!F.Before) {
    F.Before = std::make_shared<Frame>(*F.Parent, *F.Level, F.Domain);
    F.Before->Counters = F.Counters;
    F.Before->Solution = F.Solution;
    F.Before->Iteration = sum(Vars, F.Iteration, Affine(-1));
    F.Before->SeeksWrap = F.SeeksWrap;
    F.Before->LooksBack = true;
  }
  Piecewise Left =
      value(*F.Before, *Phi.getIncomingValueForBlock(F.Level->getLoopLatch()));
  Left.RestsOn |= Start.RestsOn;
  // Code before the loop mostly works out the first value in the same way.
  if (const Affine *Counter = F.Iteration.uniqueForm(),
      *Form = Left.uniqueForm(), *First = Start.uniqueForm();
      Counter && Form && First && !F.Counters.empty() &&
      *Counter == Affine::of(F.Counters.back()) &&
      Vars.atZero(*Form, F.Counters.back()) == *First) {
    Piecewise Throughout = *Form;
    Throughout.RestsOn = Left.RestsOn;
    return Throughout;
  }
  Region First, Later;
  First.RestsOn = Later.RestsOn = F.Iteration.RestsOn;
  for (const Piece &P : F.Iteration.Pieces) {
    addPiece(Vars, First, P.When, P.Form, std::nullopt, 0, {});
    addPiece(Vars, Later, P.When, P.Form, 1, std::nullopt, {});
  }
  Piecewise Result = restrictTo(Vars, Left, Later);
  Result.append(restrictTo(Vars, Start, First));
  return Result;
}

Piecewise Executor::carried(Frame &F, const PHINode &Phi) {
  auto Start = [&]() -> const Piecewise & {
    return value(*F.Parent,
                 *Phi.getIncomingValueForBlock(F.Level->getLoopPreheader()));
  };
  if (F.Solution)
    if (auto Step = F.Solution->Steps.find(&Phi);
        Step != F.Solution->Steps.end())
      return sum(Vars, Start(),
                 arithmetic(F, Phi).multiply(F.Iteration, Step->second));
  if (F.Solution && F.Solution->Delayed.contains(&Phi) && !F.LooksBack)
    return delayed(F, Phi, Start());
  if (Kernel.slice().dependsOnData(Phi))
    return varyingUnknown(F, Phi, Cause::Data);
  Piecewise Result = arithmetic(F, Phi).unknown(
      {Start(), varyingUnknown(F, Phi, Cause::Nonlinear)}, Cause::Nonlinear);
  // A pointer that moves unevenly stays in its array.
  return Phi.getType()->isPointerTy() ? sum(Vars, Start(), Result) : Result;
}

/// The value of \p Defined, which \p Phi takes out of a loop of unknown length.
/// A pointer that walks through an array is still in it.
Piecewise Executor::afterAssumedTrips(Frame &F, const PHINode &Phi,
                                      const Instruction &Defined, Cause Why) {
  const Loop *L = Flow.childHolding(F.Level, *Defined.getParent());
  const auto *Walker = dyn_cast<PHINode>(Defined.stripInBoundsOffsets());
  Piecewise Unknown = varyingUnknown(F, Phi, Why);
  if (!Phi.getType()->isPointerTy() || !Walker ||
      Walker->getParent() != L->getHeader() ||
      !solve(F, *L).Steps.contains(Walker))
    return Unknown;
  for (const Term &T : Unknown.Pieces[0].Form.terms())
    if (Vars.is<var::Unknown>(T.V))
      Vars.get<var::Unknown>(T.V).IsPointer = false;
  return sum(Vars,
             value(F, *Walker->getIncomingValueForBlock(L->getLoopPreheader())),
             Unknown);
}

Piecewise Executor::merge(Frame &F, const PHINode &Phi) {
  Piecewise Result;
  SmallPtrSet<const BasicBlock *, 4> Seen;
  for (auto [From, Incoming] : zip(Phi.blocks(), Phi.incoming_values())) {
    if (!Seen.insert(From).second)
      continue;
    for (EdgePath &Way : pathsAlong(F, *From, *Phi.getParent())) {
      const auto *Defined = dyn_cast<Instruction>(Incoming);
      // Reading a variable that was never set is undefined, so any value does.
      if (Way.When.empty() || isa<UndefValue>(Incoming))
        Result.append(Way.When);
      else if (!Way.Source && Defined &&
               Flow.childHolding(F.Level, *Defined->getParent()))
        Result.append(restrictTo(
            Vars,
            afterAssumedTrips(F, Phi, *Defined,
                              Out.Assumptions.anySampleable(Way.When.RestsOn)
                                  ? Cause::Nonlinear
                                  : Cause::Data),
            Way.When));
      else
        Result.append(restrictTo(
            Vars, value(Way.Source ? *Way.Source : F, *Incoming), Way.When));
    }
  }
  return Result;
}

Piecewise Executor::select(Frame &F, const SelectInst &Choice) {
  Piecewise Condition = condition(F, *Choice.getCondition(), Choice), Result;
  Result.RestsOn = Condition.RestsOn;
  for (int64_t Outcome : {1, 0})
    if (Region Taken = Condition.where(Outcome); !Taken.empty())
      Result.append(
          restrictTo(Vars, value(F, *Choice.getOperand(2 - Outcome)), Taken));
  return Result;
}

Piecewise Executor::offset(Frame &F, const GetElementPtrInst &Element) {
  std::remove_reference_t<
      function_traits<decltype(&GetElementPtrInst::collectOffset)>::arg_t<2>>
      Scaled;
  APInt Fixed(64, 0);
  if (!Element.collectOffset(Element.getDataLayout(), 64, Scaled, Fixed))
    return foldByCases(F, Element);
  Piecewise Result = sum(Vars, value(F, *Element.getPointerOperand()),
                         Affine(Integer::fromBits(Fixed, true)));
  for (const auto &[Index, Scale] : Scaled) {
    const Piecewise &Steps = value(F, *Index);
    unsigned Width = widthOf(*Index);
    Result =
        sum(Vars, Result,
            Width < 64 ? arithmetic(F, Element).interpret(Steps, Width, true)
                       : Steps,
            Integer::fromBits(Scale, true));
  }
  return Result;
}

Piecewise Executor::convert(Frame &F, const CastInst &Cast) {
  const Value &From = *Cast.getOperand(0);
  if (!From.getType()->isIntOrPtrTy() || !Cast.getType()->isIntOrPtrTy())
    return foldByCases(F, Cast);
  Arithmetic Math = arithmetic(F, Cast);
  if (widthOf(Cast) > widthOf(From))
    return Math.interpret(value(F, From), widthOf(From), isa<SExtInst>(Cast));
  if (widthOf(Cast) < widthOf(From))
    return Math.truncate(value(F, From));
  return value(F, From);
}

/// Whether it does the same however often it goes round.
bool Executor::onlyWaits(const Loop *L) const {
  return L && L->getExitingBlock() &&
         none_of(
             L->blocks(),
             [&](const BasicBlock *Block) { return Kernel.workOf(*Block); }) &&
         none_of(L->getHeader()->phis(), [&](const PHINode &Phi) {
           return Out.followed().contains(Phi);
         });
}

Piecewise Executor::call(Frame &F, const CallBase &Callee) {
  Arithmetic Math = arithmetic(F, Callee);

  auto Operand = [&](unsigned Index) -> const Piecewise & {
    return value(F, *Callee.getArgOperand(Index));
  };
  if (std::optional<SpecialRegister> Register = specialRegisterOf(Callee)) {
    std::optional<Affine> Known = specialRegister(*Register);
    if (!Known)
      return varyingUnknown(F, Callee, Cause::Data);
    Piecewise Result = *Known;
    if (Register->Is == SpecialRegister::ClusterSize && Call.Cluster)
      Result.RestsOn =
          assumeSize(ClusterKey, "cluster", toString(*Call.Cluster));
    return Result;
  }
  // A wait ends, so only work that is done while waiting rests on this.
  if (isBarrierTest(Callee)) {
    Piecewise Result = Affine(1);
    if (!onlyWaits(Flow.loops().getLoopFor(Callee.getParent())))
      Result.RestsOn = Math.assume(
          Assumption::Convention,
          "this barrier is taken to be ready when it is first tested");
    return Result;
  }
  if (Callee.getType()->isIntegerTy()) {
    unsigned Width = widthOf(Callee);
    if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Callee))
      return Math.extreme(Extreme->getPredicate(), Operand(0), Operand(1),
                          Width);
    if (Callee.getIntrinsicID() == Intrinsic::abs)
      return Math.extreme(CmpInst::ICMP_SGT, Operand(0),
                          sum(Vars, Affine(), Operand(0), -1), Width);
    if (is_contained({Intrinsic::expect, Intrinsic::annotation},
                     Callee.getIntrinsicID()))
      return Operand(0);
    // Libraries shuffle the warp's number to tell the compiler that it is
    // uniform.
    if (const Value *Shuffled = Kernel.target().shuffledValue(Callee);
        Shuffled && isWarpUniform(value(F, *Shuffled)))
      return value(F, *Shuffled);
  }
  if (isDataMarker(Callee) ||
      (Callee.isInlineAsm() && Callee.doesNotAccessMemory())) {
    SmallVector<Piecewise> From;
    for (unsigned Index = 0; Index < Callee.arg_size(); ++Index)
      From.push_back(Operand(Index));
    if (!From.empty())
      return Math.unknown(From, Cause::Data);
  }
  return yieldsData(Callee) ? varyingUnknown(F, Callee, Cause::Data)
                            : foldByCases(F, Callee);
}

static Constant *constantOf(Type *T, const Integer &Bits) {
  APInt Low = Bits.toBits(T->getScalarSizeInBits());
  if (T->isIntegerTy())
    return ConstantInt::get(T, Low);
  return ConstantFP::get(T, APFloat(T->getFltSemantics(), Low));
}

/// Any other operation is exact if its operands take few values.
Piecewise Executor::foldByCases(Frame &F, const Instruction &I) {
  Arithmetic Math = arithmetic(F, I);
  const auto *Callee = dyn_cast<CallBase>(&I);
  auto Operands = Callee ? Callee->args() : I.operands();
  SmallVector<Piecewise> Values;
  for (const Use &Operand : Operands)
    Values.push_back(value(F, *Operand));
  auto GiveUp = [&] { return Math.unknown(Values, Cause::Nonlinear); };

  struct Case {
    Guard When;
    SmallVector<Constant *, 3> Operands;
  };
  SmallVector<Case> Cases(1);
  Piecewise Result;
  for (auto [Operand, Each] : zip(Operands, Values)) {
    Type *T = Operand->getType();
    std::optional<Piecewise> Few = Math.enumerate(Each);
    if (!Few || !isScalar(T) || T->isPointerTy() ||
        Cases.size() * Few->Pieces.size() > 16 * budget::Pieces)
      return GiveUp();
    Result.RestsOn |= Each.RestsOn;
    for (const Case &Earlier : std::exchange(Cases, {}))
      for (const Piece &P : Few->Pieces)
        if (Case Next = Earlier; Vars.conjoin(Next.When, P.When)) {
          Next.Operands.push_back(constantOf(T, P.Form.constant()));
          Cases.push_back(std::move(Next));
        }
  }

  Vars.charge(Cases.size());
  bool Approximate = false;
  for (Case &Each : Cases) {
    Constant *Folded =
        Callee ? foldMathCall(*Callee, Each.Operands, Approximate) : nullptr;
    if (Callee)
      Each.Operands.push_back(cast<Constant>(Callee->getCalledOperand()));
    if (!Folded)
      Folded = ConstantFoldInstOperands(const_cast<Instruction *>(&I),
                                        Each.Operands, I.getDataLayout());
    std::optional<Integer> Bits = bitsOf(Folded);
    if (!Bits)
      return GiveUp();
    Result.Pieces.push_back({std::move(Each.When), *Bits});
  }
  if (Approximate)
    Result.RestsOn |=
        Math.assume(Assumption::Approximation,
                    "this function is taken to round as it does on the host");
  return Result;
}

} // namespace roofline
