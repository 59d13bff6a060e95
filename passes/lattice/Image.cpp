#include "passes/lattice/Image.h"

#include "passes/Budgets.h"
#include "passes/lattice/CountPoints.h"
#include "passes/lattice/Rewrite.h"
#include "passes/lattice/Split.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace roofline {

static const Affine &address(const Polytope &P) { return P.Tracked[0]; }

/// Fourier-Motzkin elimination, where it is exact for integers: wherever a
/// rational value of \p V fits between its bounds, a whole one does.
static bool projectOut(Polytope &P, Var V) {
  VariableBounds On = P.boundsOn(V);
  SmallVector<Affine> Gaps;
  for (const Bound &Lower : On.Lower)
    for (const Bound &Upper : On.Upper) {
      Affine Gap = Upper.Limit * Lower.Scale - Lower.Limit * Upper.Scale;
      Integer Least = Gap.range(P.Bounds).Lo;
      if (Least < 0 && !Gap.isConstant())
        Least = mod(Gap.constant(), Gap.content());
      if (Least >= 0 && Least < (Lower.Scale - 1) * (Upper.Scale - 1))
        return false;
      Gaps.push_back(std::move(Gap));
    }
  P.forget(V);
  for (const Affine &Gap : Gaps)
    P.requireNonNegative(Gap);
  return true;
}

/// Where two variables step over the same addresses, as in x[i + k], makes
/// their sum one variable; the other no longer moves the address.
static bool joinOverlapping(Polytope &P) {
  const Affine Before = address(P);
  for (const Term &Low : Before.terms())
    for (const Term &High : Before.terms())
      if (Low.V != High.V && High.Coeff % Low.Coeff == 0 &&
          abs(High.Coeff / Low.Coeff) < P.Bounds[Low.V].size() &&
          (P.isConstrained(Low.V) || P.isConstrained(High.V))) {
        P.shear(Low.V, Affine::of(High.V, High.Coeff / Low.Coeff));
        return true;
      }
  return false;
}

/// The pairs of points, one of each, that have the same address.
static Polytope meeting(Polytope A, const Polytope &B) {
  Var Shift = A.Bounds.size();
  auto Shifted = [Shift](const Affine &Form) {
    Affine Moved(Form.constant());
    for (const Term &T : Form.terms())
      Moved.addTerm(T.V + Shift, T.Coeff);
    return Moved;
  };
  append_range(A.Bounds, B.Bounds);
  for (const Constraint &Theirs : B.Constraints)
    A.require(Shifted(Theirs.Form), Theirs.Allowed);
  A.require(address(A) - Shifted(address(B)), {0, 0});
  return A;
}

static Pattern toPattern(const Polytope &P, const Integer &Bytes) {
  Pattern Result{address(P).range(P.Bounds).Lo, {{1, Bytes}}};
  for (const Term &T : address(P).terms())
    Result.Levels.push_back({abs(T.Coeff), P.Bounds[T.V].size()});
  return Result;
}

static Polytope toPolytope(const Pattern &Box) {
  Polytope P;
  P.Tracked.emplace_back(Box.Start);
  for (const Pattern::Level &L : Box.Levels)
    P.Tracked[0].addTerm(P.addVariable({0, L.Count - 1}), L.Stride);
  return P;
}

/// \p P with one point per byte, if no two of its points touch the same byte.
static std::optional<Polytope> bytewise(Polytope P, const Integer &Bytes,
                                        Budget &Steps) {

  Budget Proof(budget::OverlapSteps, &Steps);
  P.Tracked[0].addTerm(P.addVariable({0, Bytes - 1}), 1);
  std::optional<Integer> Points = countPoints(P, Proof);
  if (!Points || Points != countPoints(meeting(P, P), Proof))
    return std::nullopt;
  return P;
}

bool Image::add(Polytope Points, const Integer &Bytes, Budget &Steps) {

  SaveAndRestore Nested(Depth, Depth + 1);
  if (!Steps.spend() || Depth > budget::SplitDepth)
    return false;
  if (!reduce(Points, Steps))
    return true;

  // What does not touch the address only matters if it is empty.
  SmallVector<Var> Moving;
  for (const Term &T : address(Points).terms())
    Moving.push_back(T.V);
  Polytope P = Points.takeComponent(Moving);
  P.Tracked = Points.Tracked;
  if (!Points.Constraints.empty()) {
    std::optional<Integer> Others = countPoints(std::move(Points), Steps);
    if (!Others || *Others == 0)
      return Others.has_value();
  }

  if (!P.Constraints.empty())
    return addConstrained(P, Bytes, Steps);
  Boxes.push_back(toPattern(P, Bytes));
  return true;
}

bool Image::addConstrained(const Polytope &P, const Integer &Bytes,
                           Budget &Steps) {
  auto AddParts = [&](const Split &By) {
    return By.Cost <= Steps.left() && forEachPart(P, By, [&](Polytope Part) {
             return add(std::move(Part), Bytes, Steps);
           });
  };
  constexpr int64_t FewCarries = 3, FewParts = 16;
  std::optional<Split> Carry = cheapestCarrySplit(P);
  if (Carry && Carry->Cost == 1)
    return AddParts(*Carry);

  Polytope Simpler = P;
  for (Var V : P.constrainedVariables())
    if (!P.isTracked(V) && projectOut(Simpler, V))
      return add(std::move(Simpler), Bytes, Steps);
  if (Carry && Carry->Cost <= FewCarries)
    return AddParts(*Carry);

  // A join is only of use if it lets a variable go: reduce() would undo it.
  if (joinOverlapping(Simpler))
    for (const Term &T : address(P).terms())
      if (!Simpler.isTracked(T.V) && projectOut(Simpler, T.V))
        return add(std::move(Simpler), Bytes, Steps);

  Split By = cheapestSplit(P);
  if (By.Cost > FewParts)
    if (std::optional<Polytope> Shape = bytewise(P, Bytes, Steps)) {
      Slanted.push_back(std::move(*Shape));
      return true;
    }
  return AddParts(By);
}

/// The points of \p Shape whose address is in none of \p Earlier, by inclusion
/// and exclusion.
static std::optional<Integer>
uncovered(Polytope Shape, ArrayRef<Polytope> Earlier, Budget &Steps) {
  if (!reduce(Shape, Steps))
    return 0;
  std::optional<Integer> Left = countPoints(Shape, Steps);
  for (size_t I = 0; Left && *Left != 0 && I < Earlier.size(); ++I) {
    std::optional<Integer> Covered =
        uncovered(meeting(Shape, Earlier[I]), Earlier.take_front(I), Steps);
    if (!Covered)
      return std::nullopt;
    *Left -= *Covered;
  }
  return Left;
}

std::optional<Integer> Image::size(Budget &Steps) const {
  std::optional<std::vector<Pattern>> Nested = tidy(Boxes, Steps);
  if (!Nested)
    return std::nullopt;
  std::optional<Integer> Bytes = unionSize(*Nested, Steps);
  if (!Bytes || Slanted.empty())
    return Bytes;

  std::vector<Polytope> Earlier;
  transform(*Nested, std::back_inserter(Earlier), toPolytope);
  for (const Polytope &Shape : Slanted) {
    std::optional<Integer> New = uncovered(Shape, Earlier, Steps);
    if (!New)
      return std::nullopt;
    *Bytes += *New;
    if (*New != 0)
      Earlier.push_back(Shape);
  }
  return Bytes;
}

std::optional<Integer> Image::sizeInSectors(int64_t SectorBytes,
                                            Budget &Steps) const {
  std::optional<std::vector<Pattern>> Nested = tidy(Boxes, Steps);
  if (!Nested || !Slanted.empty())
    return std::nullopt;
  Image Grown;
  for (const Pattern &P : *Nested)
    Grown.Boxes.push_back(P.inSectors(SectorBytes));
  return Grown.size(Steps);
}

} // namespace roofline
