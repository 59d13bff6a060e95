#include "passes/symbolic/Piecewise.h"

#include "passes/lattice/Rewrite.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace roofline {

const Affine *Piecewise::uniqueForm() const {
  if (empty() || any_of(Pieces, [&](const Piece &P) {
        return P.Form != Pieces.front().Form;
      }))
    return nullptr;
  return &Pieces.front().Form;
}

std::optional<Integer> Piecewise::constant() const {
  const Affine *Form = uniqueForm();
  if (!Form || !Form->isConstant())
    return std::nullopt;
  return Form->constant();
}

bool Piecewise::isPiecewiseConstant() const {
  return all_of(Pieces, [](const Piece &P) { return P.Form.isConstant(); });
}

void Piecewise::append(Piecewise Other) {
  for (Piece &P : Other.Pieces)
    Pieces.push_back(std::move(P));
  RestsOn |= Other.RestsOn;
}

Region Piecewise::where(const Integer &Constant) const {
  Region Part;
  Part.RestsOn = RestsOn;
  for (const Piece &P : Pieces)
    if (P.Form == Affine(Constant))
      Part.Pieces.push_back({P.When, {}});
  return Part;
}

/// Widens \p Into by \p Other if they differ only in adjacent ranges of one
/// constraint.
static bool join(Guard &Into, const Guard &Other, Box Bounds) {
  if (Into.size() != Other.size())
    return false;
  auto [Mine, Theirs] = std::mismatch(Into.begin(), Into.end(), Other.begin());
  if (Mine == Into.end() || Mine->Form != Theirs->Form ||
      !std::equal(Mine + 1, Into.end(), Theirs + 1))
    return false;
  if (Mine->Allowed.Hi + 1 == Theirs->Allowed.Lo)
    Mine->Allowed.Hi = Theirs->Allowed.Hi;
  else if (Theirs->Allowed.Hi + 1 == Mine->Allowed.Lo)
    Mine->Allowed.Lo = Theirs->Allowed.Lo;
  else
    return false;
  if (Mine->Allowed.contains(Mine->Form.range(Bounds)))
    Into.erase(Mine);
  return true;
}

void Piecewise::coalesce(const Space &Vars) {
  if (Pieces.size() < 2 || !Vars.charge(Pieces.size() * Pieces.size() / 32))
    return;
  for (Piece &Next : std::exchange(Pieces, {})) {
    for (size_t I = 0; I < Pieces.size();) {
      if (Pieces[I].Form == Next.Form &&
          join(Next.When, Pieces[I].When, Vars.box())) {
        Pieces.erase(Pieces.begin() + I);
        I = 0;
      } else {
        ++I;
      }
    }
    Pieces.push_back(std::move(Next));
  }
}

Piecewise
combine(const Space &Vars, const Piecewise &A, const Piecewise &B,
        function_ref<void(Guard, const Affine &, const Affine &, Piecewise &)>
            Visit) {
  Piecewise Result;
  Result.RestsOn = A.RestsOn;
  Result.RestsOn |= B.RestsOn;
  for (const Piece &Left : A.Pieces)
    for (const Piece &Right : B.Pieces)
      if (Guard Both = Left.When; Vars.conjoin(Both, Right.When))
        Visit(std::move(Both), Left.Form, Right.Form, Result);
  return Result;
}

Piecewise sum(const Space &Vars, const Piecewise &A, const Piecewise &B,
              const Integer &Factor) {
  return combine(Vars, A, B,
                 [&](Guard When, Affine X, const Affine &Y, Piecewise &Into) {
                   X.add(Y, Factor);
                   Into.Pieces.push_back({std::move(When), std::move(X)});
                 });
}

Piecewise restrictTo(const Space &Vars, const Piecewise &Value,
                     const Region &To) {
  return sum(Vars, Value, To, 0);
}

void addPiece(const Space &Vars, Piecewise &Into, Guard When,
              const Affine &Tested, std::optional<Integer> Lo,
              std::optional<Integer> Hi, Affine Form) {
  if (Vars.constrain(When, Tested, Lo, Hi))
    Into.Pieces.push_back({std::move(When), std::move(Form)});
}

Range rangeWithin(const Space &Vars, const Piece &P, const Region &Context) {
  std::optional<Range> Hull;
  for (const Piece &Around : Context.Pieces) {
    Guard Both = Around.When;
    if (!Vars.conjoin(Both, P.When))
      continue;
    if (!Vars.Steps || !Vars.charge(8 * Both.size()))
      return Vars.range(P.Form);
    Polytope Points = Vars.polytope(Both, {}, P.Form);
    if (!reduce(Points, *Vars.Steps))
      continue;
    Range Here = Points.Tracked[0].range(Points.Bounds);
    Hull = Hull ? Hull->hull(Here) : Here;
  }
  return Hull.value_or(Range{1, 0});
}

bool neverHolds(const Space &Vars, const Region &Where) {
  return all_of(Where.Pieces,
                [&](const Piece &P) { return Vars.neverHolds(P.When); });
}

void prune(const Space &Vars, Piecewise &Value, const Region &Context) {
  erase_if(Value.Pieces, [&](const Piece &P) {
    return none_of(Context.Pieces, [&](const Piece &Around) {
      Guard Both = Around.When;
      return Vars.conjoin(Both, P.When) && Vars.mayHold(Both);
    });
  });
}

void simplifyWithin(const Space &Vars, Piecewise &Value,
                    const Region &Context) {
  if (Value.Pieces.size() > 1)
    prune(Vars, Value, Context);
  // The value is never used, but every value has a piece.
  if (Value.empty())
    Value.Pieces.emplace_back();
  if (Value.uniqueForm())
    Value.Pieces.truncate(1);
  Value.coalesce(Vars);
  for (const Constraint &Shared : Guard(Value.Pieces.front().When))
    if (all_of(Value.Pieces,
               [&](const Piece &P) { return is_contained(P.When, Shared); }))
      for (Piece &P : Value.Pieces)
        erase(P.When, Shared);
}

} // namespace roofline
