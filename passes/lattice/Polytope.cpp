#include "passes/lattice/Polytope.h"

#include "passes/Budgets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace roofline {

bool narrow(Guard &Constraints, Constraint New, Box Bounds) {
  Range Natural = New.Form.range(Bounds);
  if (New.Allowed.contains(Natural))
    return true;
  New.Allowed = New.Allowed.intersect(Natural).shifted(-New.Form.constant());
  if (New.Allowed.empty())
    return false;
  New.Form.setConstant(0);

  Integer Unit = New.Form.content();
  if (New.Form.terms().front().Coeff < 0)
    Unit = -Unit;
  if (Unit != 1) {
    New.Form = New.Form.takeMultiples(Unit);
    New.Allowed = New.Allowed.solvedFor(Unit);
  }

  auto *At = partition_point(
      Constraints, [&](const Constraint &B) { return B.Form < New.Form; });
  if (At != Constraints.end() && At->Form == New.Form)
    At->Allowed = At->Allowed.intersect(New.Allowed);
  else
    At = Constraints.insert(At, std::move(New));
  return !At->Allowed.empty();
}

void collectBounds(const Constraint &B, Var V, Box Bounds,
                   VariableBounds &Into) {
  Affine Rest = B.Form;
  Integer Coeff = Rest.take(V);
  if (Coeff == 0)
    return;
  Range Natural = B.Form.range(Bounds);
  Integer Sign = Coeff > 0 ? 1 : -1;
  auto Append = [&](const Integer &Limit, bool IsLower) {
    (IsLower ? Into.Lower : Into.Upper)
        .push_back({abs(Coeff), (Affine(Limit) - Rest) * Sign});
  };
  if (B.Allowed.Lo > Natural.Lo)
    Append(B.Allowed.Lo, Coeff > 0);
  if (B.Allowed.Hi < Natural.Hi)
    Append(B.Allowed.Hi, Coeff < 0);
}

Var Polytope::addVariable(Range Of) {
  Bounds.push_back(Of);
  return Bounds.size() - 1;
}

void Polytope::require(Affine Form, Range Allowed) {
  Constraints.push_back({std::move(Form), Allowed});
}

void Polytope::requireNonNegative(const Affine &Form) {
  require(Form, {0, Form.range(Bounds).Hi});
}

static void foldFixedVariables(Affine &Form, Box Bounds) {
  for (size_t I = Form.terms().size(); I-- > 0;)
    if (Var V = Form.terms()[I].V; Bounds[V].isPoint())
      Form.substitute(V, Bounds[V].Lo);
}

/// Shrinks each variable's range to what \p B leaves it.
static bool propagate(const Constraint &B, MutableArrayRef<Range> Bounds,
                      bool &Changed) {
  Range Whole = B.Form.range(Bounds);
  for (const Term &T : B.Form.terms()) {
    Range Own = Bounds[T.V].times(T.Coeff);
    Range Room{B.Allowed.Lo - (Whole.Hi - Own.Hi),
               B.Allowed.Hi - (Whole.Lo - Own.Lo)};
    if (Room.contains(Own))
      continue;
    Bounds[T.V] = Bounds[T.V].intersect(Room.solvedFor(T.Coeff));
    if (Bounds[T.V].empty())
      return false;
    Changed = true;
  }
  return true;
}

bool Polytope::simplify() {
  if (any_of(Bounds, [](const Range &R) { return R.empty(); }))
    return false;

  for (int Round = 0;; ++Round) {
    for (Constraint &B : std::exchange(Constraints, {})) {
      foldFixedVariables(B.Form, Bounds);
      if (!narrow(Constraints, std::move(B), Bounds))
        return false;
    }
    bool Changed = false;
    for (const Constraint &B : Constraints)
      if ((Round < budget::PropagationRounds || B.Form.terms().size() == 1) &&
          !propagate(B, Bounds, Changed))
        return false;
    if (!Changed)
      break;
  }
  for (Affine &Form : Tracked)
    foldFixedVariables(Form, Bounds);
  return true;
}

size_t Polytope::effort() const {
  // Arithmetic is many times slower once it no longer fits a machine word.
  constexpr int64_t Large = int64_t{1} << 44;
  constexpr size_t Slowdown = 8;
  size_t Steps = 1;
  for (const Constraint &B : Constraints) {
    bool IsSlow = !Range{-Large, Large}.contains(B.Allowed);
    Steps += 2 * B.Form.terms().size() * (IsSlow ? Slowdown : 1);
  }
  // Constraints that are many keep tightening one another.
  return Steps * (1 + Constraints.size() / 8);
}

bool Polytope::isTracked(Var V) const {
  return any_of(Tracked, [V](const Affine &Form) { return Form.uses(V); });
}

bool Polytope::isConstrained(Var V) const {
  return any_of(Constraints,
                [V](const Constraint &B) { return B.Form.uses(V); });
}

SmallVector<Var> Polytope::constrainedVariables() const {
  SmallVector<Var> Variables;
  for (const Constraint &B : Constraints)
    for (const Term &T : B.Form.terms())
      Variables.push_back(T.V);
  sort(Variables);
  Variables.erase(unique(Variables), Variables.end());
  return Variables;
}

void Polytope::substitute(Var V, const Affine &Replacement) {
  for (Constraint &B : Constraints)
    B.Form.substitute(V, Replacement);
  for (Affine &Form : Tracked)
    Form.substitute(V, Replacement);
}

void Polytope::changeVariable(Var V, const Affine &Replacement,
                              Range NewRange) {
  // A side that only restates the old box would look binding in the new one.
  SmallVector<std::pair<bool, bool>> Slack;
  for (const Constraint &B : Constraints) {
    Range Natural = B.Form.range(Bounds);
    Slack.emplace_back(B.Allowed.Lo <= Natural.Lo, B.Allowed.Hi >= Natural.Hi);
  }
  substitute(V, Replacement);
  Range Old = std::exchange(Bounds[V], NewRange);
  for (auto [B, Sides] : zip(Constraints, Slack)) {
    Range Natural = B.Form.range(Bounds);
    if (Sides.first)
      B.Allowed.Lo = Natural.Lo;
    if (Sides.second)
      B.Allowed.Hi = Natural.Hi;
  }
  require(Replacement, Old);
}

void Polytope::shear(Var V, const Affine &Rest) {
  changeVariable(V, Affine::of(V) - Rest, (Affine::of(V) + Rest).range(Bounds));
}

VariableBounds Polytope::boundsOn(Var V) const {
  VariableBounds Found;
  Found.Lower.push_back({1, Bounds[V].Lo});
  Found.Upper.push_back({1, Bounds[V].Hi});
  for (const Constraint &B : Constraints)
    collectBounds(B, V, Bounds, Found);
  return Found;
}

void Polytope::forget(Var V) {
  erase_if(Constraints, [V](const Constraint &B) { return B.Form.uses(V); });
  Bounds[V] = {0, 0};
}

Polytope Polytope::takeComponent(ArrayRef<Var> Seeds) {
  SmallBitVector Linked(Bounds.size());
  for (Var V : Seeds)
    Linked.set(V);
  Polytope Part;
  Part.Bounds.assign(Bounds.size(), {0, 0});
  auto Absorb = [&](const Constraint &B) {
    if (none_of(B.Form.terms(), [&](const Term &T) { return Linked[T.V]; }))
      return false;
    for (const Term &T : B.Form.terms())
      Linked.set(T.V);
    Part.Constraints.push_back(B);
    return true;
  };
  for (size_t Before = 0; Before != Constraints.size();) {
    Before = Constraints.size();
    erase_if(Constraints, Absorb);
  }
  for (Var V : Linked.set_bits())
    std::swap(Part.Bounds[V], Bounds[V]);
  return Part;
}

void printGuard(raw_ostream &OS, const Guard &When, VarNamer Name) {
  if (When.empty())
    OS << "always";
  interleave(
      When, OS,
      [&](const Constraint &B) {
        B.Form.print(OS, Name);
        OS << " in " << B.Allowed;
      },
      " and ");
}

void Polytope::print(raw_ostream &OS) const {
  OS << "{ ";
  for (auto [V, Of] : enumerate(Bounds))
    OS << (V == 0 ? "v" : ", v") << V << " in " << Of;
  OS << " : ";
  printGuard(OS, Constraints);
  OS << " }";
  for (const Affine &Form : Tracked)
    Form.print(OS << " -> ");
}

LLVM_DUMP_METHOD void Polytope::dump() const {
  print(errs());
  errs() << '\n';
}

} // namespace roofline
