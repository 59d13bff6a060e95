// Tests of the order in which blocks arrive. Any order does the same work, so
// that of the grid is taken.

#include "passes/ir/FirstArrival.h"
#include "passes/symbolic/Executor.h"

using namespace llvm;

namespace roofline {

Piecewise Executor::finishesLast(Frame &F, const Instruction &I,
                                 const LastBlockTest &Test) {
  Affine Later;
  for (auto [Index, Size, Counts] : zip(Block, Call.Grid, Test.Axes))
    if (Counts)
      Later.add(Affine(Size - 1) - Index);
  Arithmetic Math = arithmetic(F, I);
  Piecewise Result =
      Math.compare(Test.HoldsInLast ? CmpInst::ICMP_SLE : CmpInst::ICMP_SGT,
                   Later, Affine(), 64);
  Result.RestsOn |=
      Math.assume(Assumption::Convention,
                  "this is taken to pick the one block that finishes last");
  return Result;
}

std::optional<Piecewise> Executor::arrivesFirst(Frame &F,
                                                const ICmpInst &Test) {
  const Value *Pointer =
      Out.Indices.empty() ? nullptr : firstArrivalFlagOf(Test, Kernel);
  const Affine *Flag = Pointer ? value(F, *Pointer).uniqueForm() : nullptr;
  if (!Flag || Vars.has<var::Thread, var::Unknown>(*Flag))
    return std::nullopt;
  // What the flag's address leaves open of a block's place is 0 in the first.
  Affine Earlier;
  for (const Affine &Index : Block) {
    if (Index.isConstant())
      continue;
    bool IsDirect = Flag->uses(Index.firstVar()), IsDivided = false;
    for (const Term &T : Flag->terms()) {
      const auto *Part = Vars.as<var::Quotient>(T.V);
      if (!Part || !Vars.anyVar(Part->Numerator,
                                [&](Var V) { return V == Index.firstVar(); }))
        continue;
      if (Part->Numerator != Index || std::exchange(IsDivided, true) ||
          (IsDirect &&
           T.Coeff != -Flag->coeff(Index.firstVar()) * Part->Divisor))
        return std::nullopt;
      Earlier.add(IsDirect ? Affine::of(T.V)
                           : Index - Affine::of(T.V, Part->Divisor));
    }
    if (!IsDirect && !IsDivided)
      Earlier.add(Index);
  }
  Arithmetic Math = arithmetic(F, Test);
  Piecewise Result = Math.compare(Test.isTrueWhenEqual() ? CmpInst::ICMP_SLE
                                                         : CmpInst::ICMP_SGT,
                                  Earlier, Affine(), 64);
  Result.RestsOn |= Math.assume(
      Assumption::Convention,
      "this flag is taken to be 0 until the first block with its lock sets it");
  return Result;
}

} // namespace roofline
