#include "passes/count/Footprint.h"

#include "passes/lattice/CountPoints.h"
#include "passes/lattice/Image.h"
#include "passes/lattice/Rewrite.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace roofline {
namespace {

class UseFinder {
public:
  UseFinder(const Execution &Of, const Launch &Call, Budget &Steps)
      : Of(Of), Call(Call), Steps(Steps) {}

  void describe(ArrayRef<AccessPiece> Pieces, ArrayUse &Into) const {
    std::optional<Range> Reach;
    for (const AccessPiece &Each : Pieces) {
      if (isGuessed(Each))
        return;
      Polytope Points = pointsOf(Each, {});
      if (!reduce(Points, Steps))
        continue;
      Range Here = Points.Tracked[0]
                       .range(Points.Bounds)
                       .intersect(Of.Vars.range(Each.Offset));
      Here.Hi += Each.Of->Bytes;
      Reach = Reach.value_or(Here).hull(Here);
    }
    if (Reach && !Range{-FarthestOffset, FarthestOffset}.contains(*Reach))
      return;
    Into.Begin = Reach ? Reach->Lo.toInt64() : 0;
    Into.End = Reach ? Reach->Hi.toInt64() : 0;
    if (Reach && isElementwise(Pieces))
      describeElements(Pieces, Into);
  }

private:
  /// Whether a guess at a trip count or a value decides how far it goes.
  bool isGuessed(const AccessPiece &Each) const {
    return Each.Of->AddressRestsOn.any() ||
           (Of.Domains[Each.Of->DomainIndex].Points.RestsOn.any() &&
            Of.Vars.has<var::Counter>(Each.Offset));
  }

  Polytope pointsOf(const AccessPiece &Each, ArrayRef<Var> Spanned) const {
    return Of.Vars.polytope(withoutRandom(Of.Vars, *Each.When), Spanned,
                            Each.Offset);
  }

  static Affine indexOf(const AccessPiece &Each) {
    Affine Form = Each.Offset;
    Form.setConstant(0);
    return Form.takeMultiples(Form.content());
  }

  /// The same in any kernel, since loops are named by their depth.
  std::string spell(const Affine &Form) const {
    std::vector<std::string> Terms{Form.constant().str()};
    for (const Term &T : Form.terms()) {
      std::string Name = Of.Vars.nameOf(T.V);
      if (const auto *Part = Of.Vars.as<var::Quotient>(T.V))
        Name = "(" + spell(Part->Numerator) + ")/" + Part->Divisor.str();
      else if (const auto *Trips = Of.Vars.as<var::Counter>(T.V))
        Name = "i" + utostr(Trips->Scope ? Trips->Scope->getLoopDepth() : 0);
      Terms.push_back(T.Coeff.str() + "*" + Name);
    }
    sort(Terms);
    return join(Terms, "+");
  }

  std::optional<Integer> bytesOf(ArrayRef<AccessPiece> Pieces) const {
    Image Reached;
    for (const AccessPiece &Each : Pieces)
      if (!Reached.add(pointsOf(Each, {}), Each.Of->Bytes, Steps))
        return std::nullopt;
    return Reached.size(Steps);
  }

  /// Whether all of them go to one element, which no other thread has.
  bool isElementwise(ArrayRef<AccessPiece> Pieces) const {
    const Integer Stride = Pieces[0].Offset.content();
    if (Stride == 0)
      return false;
    std::string Index = spell(indexOf(Pieces[0]));
    Range Within{Pieces[0].Offset.constant(), Pieces[0].Offset.constant()};
    for (const AccessPiece &Each : Pieces) {
      if (Each.Offset.content() != Stride || spell(indexOf(Each)) != Index)
        return false;
      Within = Within.hull({Each.Offset.constant(),
                            Each.Offset.constant() + Each.Of->Bytes - 1});
      std::optional<Integer> Threads =
          countPoints(pointsOf(Each, Of.Indices), Steps);
      if (!Threads || bytesOf(Each) != Integer(*Threads * Each.Of->Bytes))
        return false;
    }
    return Within.size() <= Stride;
  }

  /// Whether neighbouring threads have neighbouring elements, upwards.
  bool isInOrder(const Affine &Index) const {
    Integer Lanes = Index.coeff(Of.Indices[0]);
    auto Rises = [&](size_t First) {
      Integer Last = 0;
      return all_of(ArrayRef(Of.Indices).slice(First, 3), [&](Var V) {
        return !Index.uses(V) ||
               (Index.coeff(V) >= Lanes &&
                Index.coeff(V) > std::exchange(Last, Index.coeff(V)));
      });
    };
    auto IsNoWarp = [&](const var::Quotient &Part) {
      return Part.Divisor != Of.sizes().WarpSize ||
             Of.Vars.has<var::Block, var::Counter>(Part.Numerator);
    };
    return !Of.Vars.any<var::Quotient>(Index, IsNoWarp) && Rises(0) &&
           Rises(3) &&
           all_of(Index.terms(), [](const Term &T) { return T.Coeff > 0; });
  }

  void describeElements(ArrayRef<AccessPiece> Pieces, ArrayUse &Into) const {
    Affine Index = indexOf(Pieces[0]);
    Integer Bytes = bytesOf(Pieces).value_or(0);
    Into.Index = spell(Index);
    Into.Order = isInOrder(Index) && Bytes == Into.End - Into.Begin
                     ? "linear"
                     : join_items(' ', Into.Index, toString(Call.Block),
                                  Pieces[0].Offset.content().str());
    if (none_of(Pieces, [&](const AccessPiece &Each) {
          return Of.Domains[Each.Of->DomainIndex].Points.RestsOn.any();
        }))
      Into.SureBytes = Bytes.toInt64();
  }

  const Execution &Of;
  const Launch &Call;
  Budget &Steps;
};

} // namespace

ArrayUses arrayUsesOf(const KernelModel &Kernel, Launch Call) {
  Call.Pointers.clear();
  Budget ForExecution(budget::ExecutionSteps), Steps(budget::CountSteps);
  Execution Whole =
      executeLaunch(Kernel, Call, Scenario::Typical, ForExecution);
  ArrayUses Result{.IsComplete = !ForExecution.exhausted()};
  for (const AccessGroup &Group : groupGlobalAccesses(Whole)) {
    const auto *Start =
        Group.Array.terms().size() == 1
            ? Whole.Vars.as<var::Address>(Group.Array.firstVar())
            : nullptr;
    if (!Start || (Start->InputName.empty() &&
                   !isa_and_present<GlobalVariable>(Start->Object))) {
      Result.IsComplete = false;
      continue;
    }
    ArrayUse &Use = Result.Arrays.emplace_back(
        ArrayUse{Start->name(), Start->InputName.empty(), Group.IsWrite});
    if (Group.isRegular())
      UseFinder(Whole, Call, Steps).describe(Group.Pieces, Use);
  }
  return Result;
}

} // namespace roofline
