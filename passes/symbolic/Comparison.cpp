#include "passes/symbolic/Arithmetic.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace roofline {

/// How often a comparison on data holds, judged by its form.
static double usualOdds(const Instruction &At, const Slice &Values) {
  using namespace PatternMatch;

  const auto *Test = dyn_cast<CmpInst>(&At);
  if (!Test)
    return guess::EvenOdds;
  CmpInst::Predicate How = Test->getPredicate();
  const Value *Data = Test->getOperand(0), *Limit = Test->getOperand(1);
  if (!Values.dependsOnData(*Data)) {
    std::swap(Data, Limit);
    How = CmpInst::getSwappedPredicate(How);
  }
  auto RareIf = [&](bool Holds) {
    return Holds ? guess::RareOdds : 1 - guess::RareOdds;
  };
  // A test against zero is as often that of a flag, which is not rare.
  if (Test->isEquality())
    return match(Limit, m_ZeroInt()) || !Values.dependsOnData(*Data)
               ? guess::EvenOdds
               : RareIf(CmpInst::isTrueWhenEqual(How) ||
                        How == CmpInst::FCMP_OEQ);
  if (isa<FCmpInst>(Test) || Values.dependsOnData(*Limit))
    return guess::EvenOdds;
  if (match(Limit, m_ZeroInt()) &&
      (How == CmpInst::ICMP_SLT || How == CmpInst::ICMP_SGE))
    return RareIf(How == CmpInst::ICMP_SLT);
  if (isa<Argument>(Limit) && (ICmpInst::isLT(How) || ICmpInst::isGE(How)))
    return RareIf(ICmpInst::isGE(How));
  return guess::EvenOdds;
}

Piecewise Arithmetic::randomCondition(const Affine &On) {
  if (Drawn)
    return *Drawn;
  var::Random Draw;
  Draw.Scope = Kernel.flow().loops().getLoopFor(At.getParent());
  if (const Uncertainty *Worst = Vars.worstCause(On)) {
    Draw.Because = Worst->Because;
    Draw.InputName = Worst->InputName;
  }
  Location Where = Kernel.locate(At.getDebugLoc());
  TrackedAssumption Guess{
      {Assumption::Data, Where, "", "// roofline: probability=P",
       "the condition at " + Where.lineFrom(Kernel.where())}};
  std::string Reason = "depends on data";
  if (Draw.Because == Cause::Nonlinear) {
    Reason = "is not affine in the thread's indices";
    Guess.IsSampleable = true;
  } else if (Draw.Because == Cause::MissingInput) {
    Guess.Subject = "'" + Draw.InputName + "'";
    Reason = "depends on " + Guess.Subject + ", which nobody gave";
    Guess.Remedy = "// roofline: assume " + Draw.InputName + "=VALUE";
  }
  double Usual = usualOdds(At, Kernel.slice());
  Guess.Message = formatv("this condition {0}; taken to hold {1}% of the time",
                          Reason, std::lround(100 * Usual));

  std::optional<double> Odds = Kernel.hintAt(At.getDebugLoc()).Probability;
  if (Odds)
    Guess = {{Assumption::Convention, Where,
              "this condition holds with the given probability " +
                  toString(Scalar(*Odds))}};
  // A thread's index that is set against data parts the lanes in one place.
  Draw.IsPerLane = Kernel.slice().dependsOnThread(At) &&
                   none_of(On.terms(), [&](const Term &T) {
                     return Vars.is<var::Thread>(T.V);
                   });
  Draw.HasGivenOdds = Odds.has_value();
  // Odds are rounded to one part in this many.
  constexpr int64_t Outcomes = 1000;
  Affine Outcome = Affine::of(Vars.add(std::move(Draw), {0, Outcomes - 1}));
  int64_t Holding = std::lround(Odds.value_or(Usual) * Outcomes);
  Piecewise &Result = Drawn.emplace();
  Result.RestsOn = Assumptions.add(std::move(Guess));
  addPiece(Vars, Result, {}, Outcome, std::nullopt, Holding - 1, Affine(1));
  addPiece(Vars, Result, {}, Outcome, Holding, std::nullopt, Affine(0));
  return Result;
}

void Arithmetic::limit(Region &Where) {
  if (Vars.charge(Where.Pieces.size()) && Where.Pieces.size() <= budget::Pieces)
    return;
  if (Where.Pieces.size() < 2)
    return;
  Region Guess =
      randomCondition(unknown({}, Cause::Nonlinear).Pieces[0].Form).where(1);
  for (const Constraint &Shared : Where.Pieces[0].When)
    if (all_of(Where.Pieces,
               [&](const Piece &P) { return is_contained(P.When, Shared); }))
      for (Piece &P : Guess.Pieces)
        narrow(P.When, Shared, Vars.box());
  Guess.RestsOn |= Where.RestsOn;
  Where = std::move(Guess);
}

static bool holds(CmpInst::Predicate How, int Sign) {
  return ICmpInst::compare(APInt(8, Sign, true), APInt(8, 0),
                           ICmpInst::getSignedPredicate(How));
}

/// The comparisons that are not known but have one usual outcome.
std::optional<bool> Arithmetic::usualOutcome(CmpInst::Predicate How,
                                             const Affine &Difference,
                                             Piecewise &Into) {
  Affine Known = Difference;
  SmallVector<Term, 2> Others;
  for (const Term &T : Difference.terms())
    if (Vars.is<var::Unknown, var::Address>(T.V))
      Others.push_back({T.V, Known.take(T.V)});
  assert(!Others.empty() && "the comparison is known");

  if (ICmpInst::isEquality(How) && all_of(Others, [&](const Term &T) {
        return Vars.is<var::Address>(T.V);
      })) {
    const auto &First = *Vars.as<var::Address>(Others[0].V);
    if (Others.size() > 1)
      Into.RestsOn |= assumeUsual("these pointers are taken to differ");
    else if (First.MayBeNull)
      Into.RestsOn |= assumeUsual(
          (First.InputName.empty() ? "this pointer"
                                   : "'" + First.InputName + "'") +
              " is taken not to be null",
          First.InputName.empty()
              ? ""
              : "// roofline: assume " +
                    StringRef(First.InputName).split('/').first.str() + "=1");
    return holds(How, 1);
  }

  // An index against a size that is the same for all: a bounds check.
  bool IsIndex = Vars.has<var::Thread, var::Block>(Known);
  const auto *Limit = Vars.as<var::Unknown>(Others[0].V);
  if (ICmpInst::isEquality(How) || Others.size() != 1 || !IsIndex || !Limit ||
      Limit->Because == Cause::Nonlinear || !Limit->VariesWith.empty() ||
      // A sample can only give a rate to the ways that are taken.
      HasSampledData || Vars.has<var::OpenCounter>(Known) ||
      Kernel.hintAt(At.getDebugLoc()).Probability)
    return std::nullopt;
  Into.RestsOn |=
      assumeUsual("this bound is not known; every thread is taken to be "
                  "within it");
  return holds(How, Others[0].Coeff > 0 ? 1 : -1);
}

/// For an index that an unknown moves by the same amount in all threads, as a
/// stencil's table of neighbours does: the index alone. In n - i, n is no such
/// offset.
std::optional<Affine> Arithmetic::withoutOffset(Affine Index) const {
  bool IsMoved = false, Rises = false;
  for (const Term &T : to_vector(Index.terms()))
    if (const auto *Offset = Vars.as<var::Unknown>(T.V)) {
      if (Offset->Because == Cause::Nonlinear || Offset->IsPointer ||
          any_of(Offset->VariesWith, [&](Var V) {
            return Vars.has<var::Thread, var::Block>(Affine::of(V));
          }))
        return std::nullopt;
      Index.take(T.V);
      IsMoved = true;
    } else {
      Rises |=
          T.Coeff > 0 && Vars.has<var::Thread, var::Block>(Affine::of(T.V));
    }
  return IsMoved && Rises ? std::optional(Index) : std::nullopt;
}

void Arithmetic::comparePiece(CmpInst::Predicate How, const Guard &When,
                              const Affine &X, const Affine &Y,
                              Piecewise &Into) {
  Affine Difference = X - Y;
  if (isOpaque(Difference) && !ICmpInst::isEquality(How) && !HasSampledData &&
      !Vars.has<var::OpenCounter, var::Placeholder>(Difference) &&
      !Kernel.hintAt(At.getDebugLoc()).Probability) {
    std::optional<Affine> Left = withoutOffset(X), Right = withoutOffset(Y);
    if (Left || Right) {
      Into.RestsOn |= assumeUsual("the offset of this index is not known; "
                                  "taken to be too small to matter");
      return comparePiece(How, When, Left.value_or(X), Right.value_or(Y), Into);
    }
  }
  noteCancellation(X, Difference, Into);
  if (isOpaque(Difference) || Vars.has<var::Address>(Difference)) {
    if (std::optional<bool> Usual = usualOutcome(How, Difference, Into))
      return Into.Pieces.push_back({When, Affine(*Usual ? 1 : 0)});
    Region Here;
    Here.Pieces.push_back({When, {}});
    return Into.append(restrictTo(Vars, randomCondition(Difference), Here));
  }

  bool Below = holds(How, -1), Equal = holds(How, 0), Above = holds(How, 1);
  auto Add = [&](std::optional<Integer> Lo, std::optional<Integer> Hi,
                 bool Is) {
    addPiece(Vars, Into, When, Difference, Lo, Hi, Affine(Is ? 1 : 0));
  };
  Add(std::nullopt, Below == Equal ? 0 : -1, Below);
  if (Below == Above)
    Add(0, 0, Equal);
  Add(Above == Equal ? 0 : 1, std::nullopt, Above);
}

Piecewise Arithmetic::compare(CmpInst::Predicate How, const Piecewise &A,
                              const Piecewise &B, unsigned Width) {
  bool Signed = !ICmpInst::isUnsigned(How) && Width > 1;
  Signed |= ICmpInst::isSigned(How);
  return combine(Vars, interpret(A, Width, Signed), interpret(B, Width, Signed),
                 [&](const Guard &When, const Affine &X, const Affine &Y,
                     Piecewise &Into) { comparePiece(How, When, X, Y, Into); });
}

Piecewise Arithmetic::extreme(CmpInst::Predicate How, const Piecewise &A,
                              const Piecewise &B, unsigned Width) {
  bool Signed = ICmpInst::isSigned(How), Least = holds(How, -1);
  return combine(
      Vars, interpret(A, Width, Signed), interpret(B, Width, Signed),
      [&](const Guard &When, const Affine &X, const Affine &Y,
          Piecewise &Into) {
        if (!isOpaque(X) && !isOpaque(Y) && !Vars.has<var::Address>(X - Y)) {
          addPiece(Vars, Into, When, X - Y, std::nullopt, 0, Least ? X : Y);
          addPiece(Vars, Into, When, X - Y, 1, std::nullopt, Least ? Y : X);
          return;
        }
        Range P = Vars.range(X), Q = Vars.range(Y);
        auto Pick = Least ? lesser : greater;
        Into.Pieces.push_back(
            {When, unknownForm({X, Y}, Cause::Nonlinear,
                               Range{Pick(P.Lo, Q.Lo), Pick(P.Hi, Q.Hi)})});
      });
}

} // namespace roofline
