#include "passes/symbolic/Arithmetic.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"

using namespace llvm;

namespace roofline {

bool Arithmetic::isOpaque(const Affine &Form) const {
  return any_of(Form.terms(),
                [&](const Term &T) { return Vars.is<var::Unknown>(T.V); });
}

AssumptionSet Arithmetic::assume(Assumption::Kind Why, const Twine &Message,
                                 StringRef Remedy) {
  return Assumptions.add(
      {{Why, Kernel.locate(At.getDebugLoc()), Message.str(), Remedy.str()}});
}

AssumptionSet Arithmetic::assumeUsual(const Twine &Message, StringRef Remedy) {
  TrackedAssumption Guess{{Assumption::Convention,
                           Kernel.locate(At.getDebugLoc()), Message.str(),
                           Remedy.str()}};
  Guess.IsOfValues = true;
  return Assumptions.add(std::move(Guess));
}

static bool isHashMultiplier(const Integer &Coeff) {

  return abs(Coeff) > guess::LargestOddStride && Coeff % 2 != 0;
}

Affine Arithmetic::unknownForm(Forms From, Cause AtLeast,
                               const std::optional<Range> &Of) {
  var::Unknown New;
  New.Scope = Kernel.flow().loops().getLoopFor(At.getParent());
  New.Because = AtLeast;
  New.IsScrambled = At.getOpcode() == Instruction::Xor && From.size() > 1;
  New.IsBounded = Of.has_value();
  New.IsPointer = At.getType()->isPointerTy();
  for (const Affine &Form : From) {
    if (const Uncertainty *Worst = Vars.worstCause(Form);
        Worst && isWorse(Worst->Because, New.Because)) {
      New.Because = Worst->Because;
      New.InputName = Worst->InputName;
    }
    for (const Term &T : Form.terms()) {
      New.IsScrambled |= isHashMultiplier(T.Coeff);
      if (const auto *Operand = Vars.as<var::Unknown>(T.V)) {
        New.IsBounded &= Operand->IsBounded;
        New.IsScrambled |= Operand->IsScrambled;
        append_range(New.VariesWith, Operand->VariesWith);
      } else if (!Vars.is<var::Random, var::Address>(T.V)) {
        New.VariesWith.push_back(T.V);
      }
    }
  }
  sort(New.VariesWith);
  New.VariesWith.erase(unique(New.VariesWith), New.VariesWith.end());
  // The range only bounds estimates, so it is a plausible one.
  return Affine::of(
      Vars.add(std::move(New), Of.value_or(Range{0, UINT32_MAX})));
}

Piecewise Arithmetic::unknown(ArrayRef<Piecewise> From, Cause AtLeast,
                              const std::optional<Range> &Of) {
  SmallVector<Affine> All;
  AssumptionSet RestsOn;
  for (const Piecewise &Value : From) {
    RestsOn |= Value.RestsOn;
    for (const Piece &P : Value.Pieces) {
      All.push_back(P.Form);
      for (const Constraint &B : P.When)
        All.push_back(B.Form);
    }
  }
  Piecewise Result = unknownForm(All, AtLeast, Of);
  Result.RestsOn = RestsOn;
  return Result;
}

void Arithmetic::interpretPiece(const Piece &P, unsigned Width, bool Signed,
                                Piecewise &Into) {
  if (P.Form.isConstant())
    return Into.Pieces.push_back(
        {P.When, P.Form.constant().wrapped(Width, Signed)});
  Range Window{Signed ? Integer::fromBits(APInt::getSignedMinValue(Width), true)
                      : 0,
               Integer::fromBits(Signed ? APInt::getSignedMaxValue(Width)
                                        : APInt::getMaxValue(Width),
                                 false)};
  // An Unknown or a Placeholder needs no cases for wrapping: the first is
  // inexact
  // anyway, and a step that comes from the second is proved later.
  if (isOpaque(P.Form) && Width < 32 &&
      !Window.contains(P.Form.range(Vars.box())))
    return Into.Pieces.push_back(
        {P.When, unknownForm(P.Form, Cause::Nonlinear, Range{0, Window.Hi})});
  if (Window.contains(P.Form.range(Vars.box())) || isOpaque(P.Form) ||
      Vars.has<var::Placeholder>(P.Form))
    return Into.Pieces.push_back(P);

  // Addresses are far from wrapping, and must stay out of guards.
  if (Vars.has<var::Address>(P.Form) || (IgnoresWrap && Width >= 32))
    return Into.Pieces.push_back(P);

  Affine Form = P.Form.wrapped(Width);
  // A loop is first taken not to wrap, which is checked when its length is
  // known.
  Affine AtStart = Form;
  for (const Term &T : Form.terms())
    if (Vars.has<var::OpenCounter>(Affine::of(T.V)))
      AtStart.take(T.V);

  Integer Period = Window.size();
  Range Of = Vars.range(AtStart).shifted(-Window.Lo);
  Range Turns{floorDiv(Of.Lo, Period), floorDiv(Of.Hi, Period)};
  if (SeeksWrap && AtStart != Form) {
    Turns = {Turns.Lo - 1, Turns.Hi + 1};
    AtStart = Form;
  }

  if (Turns.size() > budget::WrapTurns)
    return Into.Pieces.push_back(
        {P.When, Form - Vars.quotient(AtStart - Window.Lo, Period) * Period});
  for (Integer Turn = Turns.Lo; Turn <= Turns.Hi; ++Turn) {
    Range Here = Window.shifted(Turn * Period);
    addPiece(Vars, Into, P.When, AtStart, Here.Lo, Here.Hi,
             Form - Integer(Turn * Period));
  }
}

Piecewise Arithmetic::interpret(const Piecewise &Value, unsigned Width,
                                bool Signed) {
  Piecewise Result;
  Result.RestsOn = Value.RestsOn;
  for (const Piece &P : Value.Pieces)
    interpretPiece(P, Width, Signed, Result);
  return Result;
}

Piecewise Arithmetic::truncate(const Piecewise &Value) {
  Piecewise Result = Value;
  // An address in shared memory fits 32 bits, and inline assembly takes it so.
  auto IsCut = [&](const var::Address &V) {
    return !FollowsLanes || !V.Object ||
           Kernel.target().memoryOf(*V.Object) != Memory::Shared;
  };
  for (Piece &P : Result.Pieces)
    if (Vars.any<var::Address>(P.Form, IsCut))
      P.Form = unknownForm(P.Form, Cause::Data);
  return Result;
}

bool Arithmetic::enumeratePiece(
    const Guard &When, const Affine &Form,
    function_ref<void(Guard, const Integer &)> Visit, const Region *Context) {

  if (Form.isConstant()) {
    Visit(When, Form.constant());
    return true;
  }
  Range Of = Vars.range(Form);
  Integer Step = Form.content();
  if (Context && !isOpaque(Form))
    Of = Of.intersect(rangeWithin(Vars, {When, Form}, *Context));
  if (isOpaque(Form) || Of.size() > Step * budget::EnumeratedValues ||
      !Vars.charge(1))
    return false;
  for (Integer Value = Of.Lo + mod(Form.constant() - Of.Lo, Step);
       Value <= Of.Hi; Value += Step)
    if (Guard Here = When; Vars.constrain(Here, Form, Value, Value))
      Visit(std::move(Here), Value);
  return true;
}

std::optional<Piecewise> Arithmetic::enumerate(const Piecewise &Value,
                                               const Region *Context) {
  Piecewise Result;
  Result.RestsOn = Value.RestsOn;
  for (const Piece &P : Value.Pieces)
    if (Result.Pieces.size() > budget::Pieces ||
        !enumeratePiece(
            P.When, P.Form,
            [&](Guard When, const Integer &Each) {
              Result.Pieces.push_back({std::move(When), Each});
            },
            Context))
      return std::nullopt;
  return Result;
}

Affine Arithmetic::floorOf(const Affine &Form, const Integer &Divisor,
                           Piecewise &Into) {
  if (Divisor == 1)
    return Form;
  Affine Rest = Form;
  Affine Whole = Rest.takeMultiples(Divisor);
  auto IsShared = [&](const var::Address &V) {
    return V.Object && Kernel.target().memoryOf(*V.Object) == Memory::Shared;
  };
  if (Vars.any<var::Address>(Whole, IsShared))
    Into.RestsOn |=
        assumeUsual("shared memory is taken to be aligned to " +
                    Twine(Kernel.sizes().SharedAlignment) + " bytes");
  else if (Vars.has<var::Address>(Whole))
    Into.RestsOn |= assumeUsual("arrays are taken to be aligned to " +
                                Twine(Kernel.sizes().AllocationAlignment) +
                                " bytes, as cudaMalloc leaves them");
  if (Vars.has<var::Address>(Rest))
    return unknownForm(Form, Cause::Data);
  if (!isOpaque(Rest))
    return Vars.quotient(Form, Divisor);
  Range Of = Form.range(Vars.box());
  return unknownForm(Form, Cause::Nonlinear,
                     Range{floorDiv(Of.Lo, Divisor), floorDiv(Of.Hi, Divisor)});
}

/// Form & Bits, as a difference of two quotients for each run of ones.
Affine Arithmetic::mask(const Affine &Form, const APInt &Bits,
                        Piecewise &Into) {

  unsigned Width = Bits.getBitWidth();
  if (isOpaque(Form) || (Bits & ~Bits.shl(1)).popcount() > budget::MaskRuns)
    return unknownForm(
        Form, Cause::Nonlinear,
        Range{0, lesser(Integer::fromBits(Bits, false), INT32_MAX)});
  Affine Result;
  for (unsigned Bit = 0; Bit < Width; ++Bit)
    if (Bits[Bit] != (Bit > 0 && Bits[Bit - 1])) {
      Integer Weight = Integer::powerOfTwo(Bit);
      Result.add(floorOf(Form, Weight, Into) * Weight, Bits[Bit] ? 1 : -1);
    }
  return Result;
}

/// Rounds towards zero, as C does.
void Arithmetic::divide(bool WantsRemainder, const Guard &When, const Affine &X,
                        const Integer &Y, Piecewise &Into) {
  Integer Size = abs(Y);
  if (Vars.has<var::Address>(X)) {
    Affine Quotient = floorOf(X, Size, Into);
    return Into.Pieces.push_back(
        {When, WantsRemainder ? X - Quotient * Size : Quotient * (Y / Size)});
  }
  if (isOpaque(X)) {
    Affine Result = WantsRemainder
                        ? unknownForm(X, Cause::Nonlinear, Range{0, Size - 1})
                        : floorOf(X, Size, Into) * (Y / Size);
    return Into.Pieces.push_back({When, Result});
  }
  auto Add = [&](std::optional<Integer> Lo, std::optional<Integer> Hi,
                 const Integer &Rounding) {
    Guard Here = When;
    if (!Vars.constrain(Here, X, Lo, Hi))
      return;
    Affine Quotient = floorOf(X + Rounding, Size, Into);
    Into.Pieces.push_back({std::move(Here), WantsRemainder
                                                ? X - Quotient * Size
                                                : Quotient * (Y / Size)});
  };
  Add(0, std::nullopt, 0);
  Add(std::nullopt, -1, Size - 1);
}

void Arithmetic::withConstant(Instruction::BinaryOps Op, Guard When,
                              const Affine &X, const Integer &Y, unsigned Width,
                              Piecewise &Into) {
  auto Give = [&](Affine Form) {
    Into.Pieces.push_back({std::move(When), std::move(Form)});
  };
  bool Undefined = Instruction::isIntDivRem(Op)
                       ? Y == 0
                       : Instruction::isShift(Op) && (Y < 0 || Y >= Width);
  if (Undefined)
    return Give(unknownForm(X, Cause::Data));
  switch (Op) {
  case Instruction::Mul:
    return Give(X * Y);
  case Instruction::Shl:
    return Give(X * Integer::powerOfTwo(Y.toInt64()));
  case Instruction::LShr:
  case Instruction::AShr:
    return Give(floorOf(X, Integer::powerOfTwo(Y.toInt64()), Into));
  case Instruction::UDiv:
  case Instruction::SDiv:
    return divide(false, When, X, Y, Into);
  case Instruction::URem:
  case Instruction::SRem:
    return divide(true, When, X, Y, Into);
  default:
    break;
  }
  APInt Bits = Y.toBits(Width);
  // Only the bits that X can have are in common.
  if (Range Of = Vars.range(X);
      !X.isConstant() && !isOpaque(X) && Of.Lo >= 0 &&
      Of.Hi < Integer::powerOfTwo(Width) &&
      (Bits & ~Bits.shl(1)).popcount() > budget::MaskRuns)
    Bits &=
        APInt::getBitsSet(Width,
                          std::min(Integer(gcd(X.content(), abs(X.constant())))
                                       .toBits(Width)
                                       .countr_zero(),
                                   Of.Hi.toBits(Width).getActiveBits()),
                          Of.Hi.toBits(Width).getActiveBits());
  Affine Common = X.isConstant()
                      ? Affine(Integer::fromBits(
                            X.constant().toBits(Width) & Bits, Width > 1))
                      : mask(X, Bits, Into);
  if (Op == Instruction::And)
    return Give(Common);
  if (isOpaque(X))
    return Give(unknownForm(X, Cause::Nonlinear));
  Give(X + Y - Common * (Op == Instruction::Xor ? 2 : 1));
}

/// x + 4 - x is only 4 if no step on the way overflowed.
void Arithmetic::noteCancellation(const Affine &Operand, const Affine &Result,
                                  Piecewise &Into) {
  if (isOpaque(Operand) && !isOpaque(Result))
    Into.RestsOn |=
        assumeUsual("arithmetic on an unknown value is taken not to "
                    "overflow");
}

/// Replaces the unknowns of a long sum by one.
void Arithmetic::lumpUnknowns(Affine &Sum) {

  if (Sum.terms().size() <= budget::SumTerms)
    return;
  Affine Lump;
  for (const Term &T : Sum.terms())
    if (const auto *Opaque = Vars.as<var::Unknown>(T.V);
        Opaque && !Opaque->IsPointer)
      Lump.addTerm(T.V, T.Coeff);
  if (Lump.terms().size() > budget::SumTerms / 2)
    Sum.add(Lump, -1).add(unknownForm(Lump, Cause::Nonlinear));
}

/// Whether \p Low lies wholly in bits that are zero in \p High.
bool Arithmetic::fillsLowBits(const Affine &Low, const Affine &High) const {
  if (High.isConstant() || isOpaque(Low) || Vars.has<var::Address>(High))
    return false;
  Range Of = Vars.range(Low);
  unsigned Zeros = Integer(gcd(High.content(), abs(High.constant())))
                       .toBits(64)
                       .countr_zero();
  return Of.Lo >= 0 && Of.Hi < Integer::powerOfTwo(Zeros);
}

Piecewise Arithmetic::multiply(const Piecewise &A, const Piecewise &B) {
  return binary(Instruction::Mul, A, B, 64);
}

Piecewise Arithmetic::binary(Instruction::BinaryOps Op, const Piecewise &A,
                             const Piecewise &B, unsigned Width) {
  if (Op == Instruction::Add || Op == Instruction::Sub)
    return combine(
        Vars, A, B,
        [&](Guard When, const Affine &X, const Affine &Y, Piecewise &Into) {
          Affine Result = Op == Instruction::Add ? X + Y : X - Y;
          noteCancellation(X, Result, Into);
          lumpUnknowns(Result);
          Into.Pieces.push_back({std::move(When), std::move(Result)});
        });

  // The other operations give the right low bits from any right low bits.
  bool Signed = is_contained(
      {Instruction::SDiv, Instruction::SRem, Instruction::AShr}, Op);
  bool NeedsValue = Instruction::isIntDivRem(Op) || Op == Instruction::AShr ||
                    Op == Instruction::LShr;
  bool Commutes = Instruction::isCommutative(Op);
  return combine(
      Vars, NeedsValue ? interpret(A, Width, Signed) : A,
      Commutes ? B : interpret(B, Width, Signed),
      [&](const Guard &When, Affine X, Affine Y, Piecewise &Into) {
        if ((Op == Instruction::Or || Op == Instruction::Xor) &&
            (fillsLowBits(X, Y) || fillsLowBits(Y, X)))
          return Into.Pieces.push_back({When, X + Y});
        if (Commutes && !Y.isConstant() &&
            (X.isConstant() || isOpaque(Y) ||
             Vars.range(X).size() / X.content() <
                 Vars.range(Y).size() / Y.content()))
          std::swap(X, Y);
        auto Apply = [&](Guard Here, const Integer &Each) {
          withConstant(Op, std::move(Here), X, Each, Width, Into);
        };
        if ((Y.isConstant() ||
             (!isOpaque(X) && Into.Pieces.size() < budget::Pieces)) &&
            enumeratePiece(When, Y, Apply))
          return;
        std::optional<Range> Of;
        if (Op == Instruction::URem || Op == Instruction::SRem)
          Of = Range{0, greater(Vars.range(Y).Hi - 1, 0)};
        if (Op == Instruction::Mul && !isOpaque(X) && !isOpaque(Y)) {
          Range Factor = Vars.range(Y);
          Of = Vars.range(X).times(Factor.Lo).hull(
              Vars.range(X).times(Factor.Hi));
        }
        Into.Pieces.push_back(
            {When, unknownForm({X, Y}, Cause::Nonlinear, Of)});
      });
}

} // namespace roofline
