#include "passes/symbolic/TripCount.h"

#include "passes/Budgets.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace roofline {
namespace {

/// Finds the first value of a counter at which one of some guards holds. The
/// result is only a guess; the loop solver checks it.
class FirstExit {
public:
  FirstExit(Space &Vars, Var Counter, const Region &Context)
      : Vars(Vars), Counter(Counter), Context(Context), Never(everywhere()) {}

  /// False if the guard is too intricate.
  bool add(const Guard &Exit) {
    VariableBounds On;
    Region Invariant = everywhere();
    for (const Constraint &B : Exit) {
      Affine Rest = B.Form;
      if (Rest.take(Counter) == 0)
        Invariant.Pieces[0].When.push_back(B);
      if (Vars.has<var::OpenCounter>(Rest) && involvesCounter(Rest))
        return false;
      collectBounds(B, Counter, Vars.box(), On);
    }

    Piecewise Candidate = Invariant;
    for (const Bound &Lower : On.Lower) {
      Affine Least =
          Vars.quotient(Lower.Limit + Integer(Lower.Scale - 1), Lower.Scale);
      Candidate = pick(Candidate, Least, false);
    }
    for (const Bound &Upper : On.Upper)
      for (Piece &P : std::exchange(Candidate.Pieces, {}))
        addPiece(Vars, Candidate, P.When, Upper.Limit - P.Form * Upper.Scale, 0,
                 std::nullopt, P.Form);
    tidy(Candidate);

    Piecewise Earlier = pick(Found, Candidate, true);
    Earlier.append(restrictTo(Vars, Candidate, Never));
    for (const Piece &P : Candidate.Pieces) {
      subtract(Found, P.When);
      subtract(Never, P.When);
    }
    Found.append(std::move(Earlier));
    tidy(Found);
    return Found.Pieces.size() + Never.Pieces.size() <= budget::Pieces;
  }

  Space &Vars;
  Var Counter;
  const Region &Context;
  /// Where some exit is taken, and where none is.
  Piecewise Found;
  Region Never;

private:
  bool involvesCounter(const Affine &Form) const {
    return Vars.anyVar(Form, [&](Var V) { return V == Counter; });
  }

  void tidy(Piecewise &Value) const {
    prune(Vars, Value, Context);
    Value.coalesce(Vars);
  }

  Piecewise pick(const Piecewise &A, const Piecewise &B, bool Least) const {
    Piecewise Result = combine(
        Vars, A, B,
        [&](const Guard &When, const Affine &X, const Affine &Y,
            Piecewise &Into) {
          // Ties go to Y, so that max(0, n) stays n wherever n >= 0.
          addPiece(Vars, Into, When, X - Y, std::nullopt, 0, Least ? X : Y);
          addPiece(Vars, Into, When, X - Y, 1, std::nullopt, Least ? Y : X);
        });
    tidy(Result);
    return Result;
  }

  void subtract(Piecewise &From, const Guard &Hole) const {
    for (Piece &P : std::exchange(From.Pieces, {}))
      for (const Constraint &B : Hole) {
        addPiece(Vars, From, P.When, B.Form, std::nullopt, B.Allowed.Lo - 1,
                 P.Form);
        addPiece(Vars, From, P.When, B.Form, B.Allowed.Hi + 1, std::nullopt,
                 P.Form);
        if (!narrow(P.When, B, Vars.box()))
          break;
      }
    tidy(From);
  }
};

} // namespace

TripGuess findFirstExit(Space &Vars, Var Counter, Region Exits,
                        const Region &Entered) {
  const Loop &L = *Vars.scopeOf(Counter);
  TripGuess Guess;
  Guess.RestsOn = Exits.RestsOn;
  FirstExit First(Vars, Counter, Entered);
  bool IsAffine = true;
  for (Piece &Exit : Exits.Pieces) {
    size_t Constraints = Exit.When.size();
    erase_if(Exit.When, [&](const Constraint &B) {
      const var::Random *Draw = Vars.randomOf(B);
      if (!Draw || !L.contains(Draw->Scope))
        return false;
      Guess.HasNonlinearExit |= Draw->Because == Cause::Nonlinear;
      if (!Guess.RandomExit ||
          isWorse(Draw->Because, Guess.RandomExit->Because))
        Guess.RandomExit = Draw;
      return true;
    });
    // A random exit bounds the loop only if it also needs the
    // counter to have come far enough.
    VariableBounds On;
    for (const Constraint &B : Exit.When)
      collectBounds(B, Counter, Vars.box(), On);
    if (Constraints == Exit.When.size() || !On.Lower.empty())
      IsAffine = IsAffine && Vars.charge(First.Found.Pieces.size() + 1) &&
                 First.add(Exit.When);
  }
  if (IsAffine && neverHolds(Vars, restrictTo(Vars, First.Never, Entered))) {
    simplifyWithin(Vars, First.Found, Entered);
    First.Found.RestsOn = Exits.RestsOn;
    Guess.LastIteration = std::move(First.Found);
  }
  return Guess;
}

} // namespace roofline
