#include "passes/warp/WarpSample.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"
#include "passes/count/DomainCounter.h"

#include <random>

using namespace llvm;

namespace roofline {

/// A loop that tests at its top runs its body under such a constraint, which
/// ends the counter early for all lanes alike.
static bool capsCounter(const Space &Vars, const Piecewise &Address,
                        const Constraint &B) {
  return Address.Pieces.size() == 1 && B.Form.terms().size() == 1 &&
         B.Form == Affine::of(B.Form.firstVar()) &&
         Vars.is<var::Counter>(B.Form.firstVar()) && B.Allowed.Lo <= 0;
}

Integer valuesTaken(const Space &Vars, const Piecewise &Address, Var V) {
  for (const Constraint &B : Address.Pieces[0].When)
    if (B.Form == Affine::of(V) && capsCounter(Vars, Address, B))
      return lesser(Vars.box()[V].size(), B.Allowed.Hi + 1);
  return Vars.box()[V].size();
}

SmallSetVector<Var, 8> shapingVariables(const Space &Vars,
                                        const Piecewise &Address) {
  SmallSetVector<Var, 16> Seen;
  auto Add = [&](const Affine &Form) {
    for (const Term &T : Form.terms())
      Seen.insert(T.V);
  };
  auto IsIndex = [&](Var V) { return Vars.is<var::Block, var::Counter>(V); };
  for (const Piece &P : Address.Pieces) {
    for (const Constraint &B : P.When)
      if (!capsCounter(Vars, Address, B))
        Add(B.Form);
    Add(P.Form - Address.Pieces[0].Form);
    for (const Term &T : P.Form.terms())
      if (!IsIndex(T.V))
        Seen.insert(T.V);
  }
  SmallSetVector<Var, 8> Shaping;
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Var V = Seen[Next];
    if (IsIndex(V))
      Shaping.insert(V);
    if (const auto *Q = Vars.as<var::Quotient>(V))
      Add(Q->Numerator);
    if (const auto *Opaque = Vars.as<var::Unknown>(V);
        Opaque && Opaque->Computed)
      for (const Piece &P : concat<const Piece>(
               Opaque->Computed->Left.Pieces, Opaque->Computed->Right.Pieces)) {
        for (const Constraint &B : P.When)
          Add(B.Form);
        Add(P.Form);
      }
  }
  return Shaping;
}

/// The ranges of \p Shaping outside which no lane is active.
static SmallVector<Range> activeRanges(const Space &Vars,
                                       const Piecewise &Address,
                                       ArrayRef<Var> Shaping) {
  SmallVector<Range> Hull;
  for (const Piece &P : Address.Pieces) {
    Polytope Points = Vars.polytope(withoutRandom(Vars, P.When), Shaping);
    if (!Points.simplify())
      continue;
    if (Hull.empty())
      append_range(Hull, ArrayRef(Points.Bounds).take_front(Shaping.size()));
    for (auto [SoFar, Here] : zip(Hull, Points.Bounds))
      SoFar = SoFar.hull(Here);
  }
  return Hull;
}

static bool fitsMachineWords(const Space &Vars, const Piecewise &Address) {
  const Range Word{INT64_MIN, INT64_MAX};
  auto Overflows = [&](const Affine &Form) {
    return !Word.contains(Form.range(Vars.box()));
  };
  auto InQuotient = [&](const var::Quotient &V) {
    return Overflows(V.Numerator);
  };
  return none_of(Address.Pieces, [&](const Piece &P) {
    return Vars.any<var::Quotient>(P.Form, InQuotient) ||
           any_of(P.When, [&](const Constraint &B) {
             return Overflows(B.Form) ||
                    Vars.any<var::Quotient>(B.Form, InQuotient);
           });
  });
}

WarpSample sampleWarps(const Execution &Of, const Dim3 &Block,
                       const Piecewise &Address, Budget &Steps) {

  auto Shaping = shapingVariables(Of.Vars, Address).takeVector();
  SmallVector<Range> Ranges;
  if (!Shaping.empty())
    Ranges = activeRanges(Of.Vars, Address, Shaping);
  int64_t Warps =
      divideCeil(Block[0] * Block[1] * Block[2], Of.sizes().WarpSize);
  Integer Points = Warps;
  for (const Range &Each : Ranges)
    Points *= Each.size();

  WarpSample Sample;
  for (auto [V, Each] : zip(Shaping, Ranges))
    if (Of.Vars.is<var::Block>(V))
      Sample.ShareOfBlocks *= ratio(Each.size(), Of.Vars.box()[V].size());
  bool Enumerates = Points <= (Steps.exhausted() ? budget::FewWarps
                                                 : budget::EnumeratedWarps);
  Sample.IsComplete = Enumerates && fitsMachineWords(Of.Vars, Address);
  int64_t Hits = Enumerates          ? budget::EnumeratedWarps
                 : Steps.exhausted() ? budget::FewWarps
                                     : budget::SampledWarps;
  int64_t Tries = Enumerates ? Points.toInt64() : Hits * budget::TriesPerWarp;
  size_t Effort = 0;
  for (const Piece &P : Address.Pieces)
    Effort += 1 + P.When.size();

  std::mt19937_64 Random(budget::SampledWarps);
  SmallVector<std::pair<Var, int64_t>> Point;
  // A sample ends with a whole block, since its warps often differ.
  for (int64_t Try = 0; Try < Tries; ++Try) {
    if (static_cast<int64_t>(Sample.Warps.size()) >= Hits &&
        (Try % Warps == 0 || Steps.exhausted()))
      break;
    Point.clear();
    Integer Rest = Try / Warps;
    for (auto [V, Each] : zip(Shaping, Ranges)) {
      if (!Enumerates)
        Rest = static_cast<int64_t>(Random() >> 1);
      Point.emplace_back(
          V, lesser(Each.Lo + Rest % Each.size(), INT64_MAX).toInt64());
      Rest /= Each.size();
    }
    Steps.spend(Effort);
    WarpAccess Warp =
        WarpEvaluator(Of, Block, Try % Warps, Point).evaluate(Address);
    if (Warp.Active.none())
      continue;
    Sample.Lanes += static_cast<int64_t>(Warp.Active.count());
    Sample.Warps.push_back(Warp);
    Sample.WarpsOfBlock |= uint64_t{1} << (Try % Warps);
  }
  return Sample;
}

double guessDivergence(const Execution &Of, size_t DomainIndex) {
  double Odds = 0;
  for (const Piece &P : Of.Domains[DomainIndex].Points.Pieces) {
    double Share = 1;
    for (const Constraint &B : P.When)
      if (const var::Random *Draw = Of.Vars.randomOf(B);
          Draw && Draw->IsPerLane)
        Share *= ratio(B.Allowed.size(), B.Form.range(Of.Vars.box()).size());
    Odds += Share;
  }
  return Odds <= 0 || Odds >= 1
             ? 1
             : (1 - std::pow(1 - Odds, guess::IndependentLanes)) / Odds;
}

} // namespace roofline
