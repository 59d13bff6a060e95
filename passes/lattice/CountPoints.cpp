#include "passes/lattice/CountPoints.h"

#include "passes/lattice/Polynomial.h"
#include "passes/lattice/Rewrite.h"
#include "passes/lattice/Split.h"

#include "llvm/ADT/STLExtras.h"

#include <random>

using namespace llvm;

namespace roofline {

/// The sum of floor((Slope * i + Start) / Divisor) for 0 <= i < Terms.
static Integer floorSum(Integer Terms, Integer Divisor, Integer Slope,
                        Integer Start) {
  Integer Sum = 0;
  while (Terms > 0) {
    Sum += Terms * (Terms - 1) / 2 * floorDiv(Slope, Divisor) +
           Terms * floorDiv(Start, Divisor);
    Slope = mod(Slope, Divisor);
    Integer Top = Slope * Terms + mod(Start, Divisor);
    Terms = Top / Divisor;
    Start = Top % Divisor;
    std::swap(Divisor, Slope);
  }
  return Sum;
}

/// Visits the part of \p P, with \p V gone, in which each pair of a lower and
/// an upper bound on \p V is the tightest. Ties go to the earlier bound.
static void forEachTightestPair(
    Polytope P, Var V,
    function_ref<void(Polytope, const Bound &, const Bound &)> Visit) {
  VariableBounds On = P.boundsOn(V);
  P.forget(V);
  auto Excess = [](const Bound &A, const Bound &B, bool Strict) {
    return A.Limit * B.Scale - B.Limit * A.Scale - Affine(Strict ? 1 : 0);
  };
  for (const Bound &Lower : On.Lower)
    for (const Bound &Upper : On.Upper) {
      Polytope Part = P;
      for (const Bound &Other : On.Lower)
        Part.requireNonNegative(Excess(Lower, Other, &Other < &Lower));
      for (const Bound &Other : On.Upper)
        Part.requireNonNegative(Excess(Other, Upper, &Other < &Upper));
      Part.requireNonNegative(Excess(Upper, Lower, false));
      if (Part.simplify())
        Visit(std::move(Part), Lower, Upper);
    }
}

static Integer countPolygon(const Polytope &P, Var X, Var Y) {
  Integer Points = 0;
  forEachTightestPair(
      P, Y, [&](Polytope Part, const Bound &Lower, const Bound &Upper) {
        const Range &Columns = Part.Bounds[X];
        auto SumOfFloors = [&](const Affine &Form, const Integer &Divisor) {
          return floorSum(Columns.size(), Divisor, Form.coeff(X),
                          Form.coeff(X) * Columns.Lo + Form.constant());
        };
        Points += SumOfFloors(Upper.Limit, Upper.Scale) +
                  SumOfFloors(Lower.Limit * -1, Lower.Scale) + Columns.size();
      });
  return Points;
}

namespace {

/// Sums a weight over a polytope. The weight's variable I stands for the
/// polytope's tracked form I. Results are meaningless once Failed is set.
class Summation {
public:
  explicit Summation(Budget &Steps) : Steps(Steps) {}

  Integer sum(Polytope P, const Polynomial &Weight, unsigned Depth) {

    Failed |= Steps.exhausted() || Depth > budget::SplitDepth;
    if (Failed || !reduce(P, Steps))
      return 0;
    if (P.Constraints.empty())
      return sumOverBox(P, Weight);
    if (!P.Tracked.empty())
      return sumByCases(P, Weight, Depth + 1);

    Integer Product = Weight.constant();
    while (!P.Constraints.empty() && Product != 0) {
      Polytope Part = P.takeComponent(P.Constraints[0].Form.firstVar());
      SmallVector<Var> Coupled = Part.constrainedVariables();
      Product *= Coupled.size() == 2
                     ? countPolygon(Part, Coupled[0], Coupled[1])
                     : sumByCases(Part, One, Depth + 1);
    }
    return Product * sumOverBox(P, One);
  }

  const Polynomial One{Affine(1)};
  bool Failed = false;

private:
  Integer sumOverBox(const Polytope &P, const Polynomial &Weight) {
    Polynomial Total = Weight.compose(P.Tracked, Steps);
    Integer Copies = 1;
    for (Var V = 0; V < P.Bounds.size(); ++V) {
      if (P.isTracked(V))
        Total = Total.sumOver(V, P.Bounds[V].Lo, P.Bounds[V].Hi, Steps);
      else
        Copies *= P.Bounds[V].size();
    }
    // Before the division, because only the whole sum need be an integer.
    return Total.sumOver(P.Bounds.size(), Affine(1), Copies, Steps).constant();
  }

  /// The variable with unit coefficients only that has the fewest bounds.
  static std::optional<std::pair<Var, Integer>> summable(const Polytope &P) {
    std::optional<std::pair<Var, Integer>> Best;
    for (Var V : P.constrainedVariables()) {
      if (any_of(P.Constraints,
                 [V](auto &B) { return abs(B.Form.coeff(V)) > 1; }))
        continue;
      VariableBounds On = P.boundsOn(V);
      auto Pairs = static_cast<int64_t>(On.Lower.size() * On.Upper.size());
      if (!Best || Pairs <= Best->second)
        Best = {V, Pairs};
    }
    return Best;
  }

  Integer sumByCases(const Polytope &P, const Polynomial &Weight,
                     unsigned Depth) {
    Split By = cheapestSplit(P);
    // A weight blocks floor sums later on, so a small split goes first.
    if (auto Summable = summable(P); Summable && Summable->second < By.Cost)
      return sumOut(P, Summable->first, Weight, Depth);
    Failed |= By.Cost > Steps.left();
    Integer Total = 0;
    forEachPart(P, By, [&](Polytope Part) {
      Steps.spend();
      Total += sum(std::move(Part), Weight, Depth);
      return !Failed;
    });
    return Total;
  }

  Integer sumOut(Polytope P, Var V, const Polynomial &Weight, unsigned Depth) {
    Polynomial Direct = Weight.compose(P.Tracked, Steps);
    P.Tracked.clear();
    Integer Total = 0;
    forEachTightestPair(
        P, V, [&](Polytope Part, const Bound &Lower, const Bound &Upper) {
          Steps.spend(4 * Part.Constraints.size());
          Polynomial Rest = Direct.sumOver(V, Lower.Limit, Upper.Limit, Steps);
          for (Var Used : Rest.variables()) {
            Part.Tracked.resize(Used + 1);
            Part.Tracked[Used] = Affine::of(Used);
          }
          Total += sum(std::move(Part), Rest, Depth);
        });
    return Total;
  }

  Budget &Steps;
};

} // namespace

std::optional<Integer> countPoints(Polytope P, Budget &Steps) {
  P.Tracked.clear();
  Summation Counter(Steps);
  Integer Points = Counter.sum(std::move(P), Counter.One, 0);
  if (Counter.Failed || Steps.exhausted())
    return std::nullopt;
  return Points;
}

// Knuth's estimator: fix one variable after another at random, and multiply
// the number of choices on the way.
Integer estimatePoints(const Polytope &P, int64_t Walks) {
  std::mt19937_64 Random(P.Constraints.size());
  Integer Total = 0;
  for (int64_t Walk = 0; Walk < Walks; ++Walk) {
    Polytope Path = P;
    Integer Choices = 1;
    for (Range &Of : Path.Bounds) {
      if (Of.isPoint())
        continue;
      if (!Path.simplify())
        break;
      Choices *= Of.size();
      Of.Lo += Integer(static_cast<int64_t>(Random() >> 1)) % Of.size();
      Of.Hi = Of.Lo;
    }
    if (Path.simplify())
      Total += Choices;
  }
  return Total / Walks;
}

} // namespace roofline
