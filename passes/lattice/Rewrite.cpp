#include "passes/lattice/Rewrite.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace roofline {

/// One step of Euclid's algorithm on an equality's coefficients. Once one of
/// them is a unit, its variable is solved for.
static bool solveEquality(Polytope &P) {
  auto *Equality = find_if(
      P.Constraints, [](const Constraint &B) { return B.Allowed.isPoint(); });
  if (Equality == P.Constraints.end())
    return false;
  Term Pivot = *min_element(Equality->Form.terms(), [&](auto &A, auto &B) {
    if (abs(A.Coeff) != abs(B.Coeff))
      return abs(A.Coeff) < abs(B.Coeff);
    return P.Bounds[A.V].size() > P.Bounds[B.V].size();
  });
  Affine Rest;
  for (const Term &T : Equality->Form.terms())
    if (T.V != Pivot.V)
      Rest.addTerm(T.V, T.Coeff / Pivot.Coeff);
  P.shear(Pivot.V, Rest);
  return true;
}

/// Drops a quotient that nothing uses: its constraint gives it one value per
/// point.
static bool dropQuotient(Polytope &P) {
  for (Constraint &B : P.Constraints)
    for (Term T : B.Form.terms()) {
      auto Uses = [&](const Constraint &Other) { return Other.Form.uses(T.V); };
      if (B.Allowed.size() != abs(T.Coeff) || P.isTracked(T.V) ||
          count_if(P.Constraints, Uses) != 1)
        continue;
      Range Own = std::exchange(P.Bounds[T.V], {0, 0}).times(T.Coeff);
      B.Form.take(T.V);
      B.Allowed = {B.Allowed.Lo - Own.Hi, B.Allowed.Hi - Own.Lo};
      return true;
    }
  return false;
}

/// Fuses two variables that only ever appear as Low + size(Low) * High.
static bool fuseDigits(Polytope &P) {
  for (const Constraint &B : P.Constraints)
    for (Term Low : B.Form.terms())
      for (Term High : B.Form.terms()) {
        Integer Radix = P.Bounds[Low.V].size();
        if (Low.V == High.V || abs(High.Coeff) != abs(Low.Coeff) * Radix)
          continue;
        Integer Ratio = High.Coeff / Low.Coeff;
        auto Agrees = [&](const Affine &Form) {
          return Form.coeff(High.V) == Form.coeff(Low.V) * Ratio;
        };
        if (!all_of(P.Tracked, Agrees) ||
            !all_of(P.Constraints,
                    [&](const Constraint &O) { return Agrees(O.Form); }))
          continue;
        P.Bounds[Low.V] =
            Affine::of(Low.V).addTerm(High.V, Ratio).range(P.Bounds);
        P.Bounds[High.V] = {0, 0};
        P.substitute(High.V, Affine());
        return true;
      }
  return false;
}

/// Trades a wide variable for the value of a narrow two-sided constraint: i for
/// i - d * (i / d). The box shrinks each time, so this ends.
static bool nameRemainder(Polytope &P) {
  const Constraint *Best = nullptr;
  Term Wide{};
  for (const Constraint &B : P.Constraints) {
    Range Natural = B.Form.range(P.Bounds);
    if (B.Allowed.Lo <= Natural.Lo && B.Allowed.Hi >= Natural.Hi)
      continue;
    for (const Term &T : B.Form.terms())
      if (abs(T.Coeff) == 1 && B.Allowed.size() < P.Bounds[T.V].size() &&
          (!Best || B.Allowed.size() < Best->Allowed.size())) {
        Best = &B;
        Wide = T;
      }
  }
  if (!Best)
    return false;
  Affine Rest = Best->Form * Wide.Coeff;
  Rest.take(Wide.V);
  Range Remainder = Best->Allowed.times(Wide.Coeff);
  P.changeVariable(Wide.V, Affine::of(Wide.V) - Rest, Remainder);
  return true;
}

bool reduce(Polytope &P, Budget &Steps) {
  do {
    Steps.spend(P.effort());
    if (!P.simplify())
      return false;
  } while (!Steps.exhausted() && (dropQuotient(P) || fuseDigits(P) ||
                                  solveEquality(P) || nameRemainder(P)));
  return true;
}

} // namespace roofline
