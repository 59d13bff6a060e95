#include "passes/lattice/Split.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace roofline {
namespace {

/// A constraint read as Modulus * High + Low.
class CarryView {
public:
  CarryView(const Constraint &B, const Integer &Modulus, Box Bounds)
      : Low(B.Form), High(Low.takeMultiples(Modulus)),
        LowRange(Low.range(Bounds)), HighRange(High.range(Bounds)),
        Allowed(B.Allowed), Modulus(Modulus) {
    Range Natural = B.Form.range(Bounds);
    BindsBelow = Allowed.Lo > Natural.Lo;
    BindsAbove = Allowed.Hi < Natural.Hi;
  }

  /// The values that High may take when Low is \p At.
  Range highGiven(const Integer &At) const {
    Range Room = Allowed.shifted(-At).solvedFor(Modulus);
    return {BindsBelow ? Room.Lo : HighRange.Lo,
            BindsAbove ? Room.Hi : HighRange.Hi};
  }

  /// The last value of Low that leaves High the same room as \p At does.
  Integer endOfRun(const Integer &At) const {
    Integer End = LowRange.Hi;
    if (BindsBelow)
      End = lesser(End, At + mod(Allowed.Lo - At - 1, Modulus));
    if (BindsAbove)
      End = lesser(End, At + mod(Allowed.Hi - At, Modulus));
    return End;
  }

  Integer runs() const {
    Range First = highGiven(LowRange.Lo), Last = highGiven(LowRange.Hi);
    Integer Below = First.Lo - Last.Lo, Above = First.Hi - Last.Hi;
    bool InStep = Allowed.size() % Modulus == 0;
    return (InStep ? greater(Below, Above) : Integer(Below + Above)) + 1;
  }

  Affine Low, High;
  Range LowRange, HighRange;

private:
  Range Allowed;
  Integer Modulus;
  bool BindsBelow, BindsAbove;
};

void keepCheaper(std::optional<Split> &Best, Split Other) {
  if (!Best || Other.Cost < Best->Cost)
    Best = Other;
}

SmallVector<Integer> magnitudesDescending(const Affine &Form) {
  SmallVector<Integer> Magnitudes;
  for (const Term &T : Form.terms())
    Magnitudes.push_back(abs(T.Coeff));
  sort(Magnitudes, std::greater<>());
  return Magnitudes;
}

} // namespace

std::optional<Split> cheapestCarrySplit(const Polytope &P) {
  std::optional<Split> Best;
  for (const auto &[Index, B] : enumerate(P.Constraints)) {
    Integer Common = 0;
    for (const Integer &Magnitude : magnitudesDescending(B.Form)) {
      Integer Modulus = gcd(Common, Magnitude);
      if (Modulus == 1 || Modulus == std::exchange(Common, Modulus))
        continue;
      keepCheaper(Best, {Split::Carry, static_cast<unsigned>(Index), Modulus,
                         CarryView(B, Modulus, P.Bounds).runs()});
    }
  }
  return Best;
}

Split valueSplit(const Polytope &P, Var V) {
  return {Split::Value, V, 1, P.Bounds[V].size()};
}

Split cheapestSplit(const Polytope &P) {
  std::optional<Split> Best = cheapestCarrySplit(P);
  for (const Constraint &B : P.Constraints) {
    Integer Largest = magnitudesDescending(B.Form).front();
    for (const Term &T : B.Form.terms()) {
      keepCheaper(Best, valueSplit(P, T.V));
      // Residues leave the variable in place, so they count double.
      Integer Modulus = Largest / gcd(Largest, abs(T.Coeff));
      if (Modulus > 1)
        keepCheaper(Best, {Split::Residue, T.V, Modulus, Modulus * 2});
    }
  }
  return Best.value_or(Split{});
}

static bool forEachCarry(const Polytope &P, const Split &By,
                         function_ref<bool(Polytope)> Visit) {
  CarryView View(P.Constraints[By.Subject], By.Modulus, P.Bounds);
  for (Integer At = View.LowRange.Lo; At <= View.LowRange.Hi;) {
    Integer End = View.endOfRun(At);
    Polytope Part = P;
    Part.Constraints[By.Subject] = {View.Low, {At, End}};
    Part.require(View.High, View.highGiven(At));
    if (!Visit(std::move(Part)))
      return false;
    At = End + 1;
  }
  return true;
}

bool forEachPart(const Polytope &P, const Split &By,
                 function_ref<bool(Polytope)> Visit) {
  if (By.How == Split::Carry)
    return forEachCarry(P, By, Visit);
  Var V = By.Subject;
  const Range &Whole = P.Bounds[V];
  Integer Parts = By.How == Split::Value ? Whole.size() : By.Modulus;
  for (Integer I = 0; I < Parts; ++I) {
    Polytope Part = P;
    if (By.How == Split::Value) {
      Part.Bounds[V] = {Whole.Lo + I, Whole.Lo + I};
    } else {
      Part.substitute(V, Affine(I).addTerm(V, By.Modulus));
      Part.Bounds[V] = Whole.shifted(-I).solvedFor(By.Modulus);
    }
    if (!Visit(std::move(Part)))
      return false;
  }
  return true;
}

} // namespace roofline
