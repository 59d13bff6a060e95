#include "passes/symbolic/Space.h"

#include "passes/lattice/CountPoints.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace roofline {

Var Space::add(Variable New, Range Of) {
  Variables.push_back(std::move(New));
  Ranges.push_back(Of);
  return Ranges.size() - 1;
}

const Loop *Space::scopeOf(Var V) const {
  return std::visit(
      [](const auto &Kind) -> const Loop * {
        if constexpr (requires { Kind.Scope; })
          return Kind.Scope;
        else
          return nullptr;
      },
      Variables[V]);
}

ArrayRef<Var> Space::variesWith(Var V) const {
  const auto *Opaque = as<var::Unknown>(V);
  return Opaque ? ArrayRef(Opaque->VariesWith) : ArrayRef<Var>();
}

const Uncertainty *Space::worstCause(const Affine &Form) const {
  const Uncertainty *Worst = nullptr;
  for (const Term &T : Form.terms()) {
    const Uncertainty *Here = as<var::Unknown>(T.V);
    if (!Here)
      Here = as<var::Random>(T.V);
    if (Here && (!Worst || isWorse(Here->Because, Worst->Because)))
      Worst = Here;
  }
  return Worst;
}

bool Space::anyVar(const Affine &Form, function_ref<bool(Var)> Test) const {
  SmallSetVector<Var, 16> Seen;
  for (const Term &T : Form.terms())
    Seen.insert(T.V);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    if (Test(Seen[Next]))
      return true;
    if (const auto *Q = as<var::Quotient>(Seen[Next]))
      for (const Term &T : Q->Numerator.terms())
        Seen.insert(T.V);
  }
  return false;
}

std::optional<Var> Space::lastQuotient(const Affine &Form) const {
  for (const Term &T : reverse(Form.terms()))
    if (is<var::Quotient>(T.V))
      return T.V;
  return std::nullopt;
}

/// In a form with t / 32 and t / 4, as t % 32 / 4 has, the first is the second
/// over 8. Opened apart, their remainders would seem independent.
static std::optional<std::pair<Var, var::Quotient>>
nestedQuotient(const Space &Vars, const Affine &Form) {
  for (const Term &Coarse : Form.terms())
    if (const auto *By = Vars.as<var::Quotient>(Coarse.V))
      for (const Term &Fine : Form.terms())
        if (const auto *Of = Vars.as<var::Quotient>(Fine.V);
            Of && Of->Divisor < By->Divisor &&
            mod(By->Divisor, Of->Divisor) == 0 &&
            Of->Numerator == By->Numerator)
          return {{Coarse.V, {Affine::of(Fine.V), By->Divisor / Of->Divisor}}};
  return std::nullopt;
}

// Each quotient in turn is replaced by (numerator - remainder) / divisor, which
// keeps Scale * Form within Opened + Remainders.
Range Space::range(const Affine &Form) const {
  Range Tightest = Form.range(Ranges), Remainders{0, 0};
  Affine Opened = Form;
  Integer Scale = 1;

  for (int Step = 0; Step < budget::OpenedQuotients; ++Step) {
    std::optional<Var> Q = lastQuotient(Opened);
    if (!Q)
      break;
    var::Quotient Of = *as<var::Quotient>(*Q);
    if (auto Nested = nestedQuotient(*this, Opened))
      std::tie(Q, Of) = *Nested;
    Integer Coeff = Opened.take(*Q);
    Integer Common = gcd(abs(Coeff), Of.Divisor), Stretch = Of.Divisor / Common;
    Opened = (Opened * Stretch).add(Of.Numerator, Coeff / Common);
    Range Lost = Range{0, Of.Divisor - 1}.times(-Coeff / Common);
    Remainders = {Remainders.Lo * Stretch + Lost.Lo,
                  Remainders.Hi * Stretch + Lost.Hi};
    Scale *= Stretch;
    Range Rest = Opened.range(Ranges);
    Tightest = Tightest.intersect(
        Range{Rest.Lo + Remainders.Lo, Rest.Hi + Remainders.Hi}.solvedFor(
            Scale));
  }
  return Tightest;
}

/// Fast division multiplies by about 2^s / d and shifts by s, perhaps in two
/// steps. Turns that back into the division by d, where the two agree.
void Space::undoReciprocal(Affine &Form, Integer &Divisor) const {
  constexpr int64_t LeastShifted = 1 << 20;
  Affine Product = Form;
  Integer Power = Divisor;
  if (std::optional<Var> Q = lastQuotient(Form);
      Q && Form.coeff(*Q) == 1 &&
      as<var::Quotient>(*Q)->Divisor >= LeastShifted) {
    Product.take(*Q);
    Product = Product * as<var::Quotient>(*Q)->Divisor +
              as<var::Quotient>(*Q)->Numerator;
    Power *= as<var::Quotient>(*Q)->Divisor;
  }
  Integer Magic = gcd(Product.content(), abs(Product.constant()));
  if (Power < LeastShifted || Magic < 2)
    return;
  Affine Dividend = Affine(Product).takeMultiples(Magic);
  Dividend.setConstant(Product.constant() / Magic);
  // Some round the factor down, and add 1 to the dividend to make up for it.
  if (Range Of = range(Dividend); Of.Lo >= 1 && Power % Magic != 0 &&
                                  Power % Magic * Of.Hi <= Power &&
                                  Power > Magic) {
    Form = Dividend - Integer(1);
    Divisor = Power / Magic;
    return;
  }
  Integer Meant = ceilDiv(Power, Magic);
  if (Range Of = range(Dividend);
      Of.Lo >= 0 && (Magic * Meant - Power) * Of.Hi < Power) {
    Form = Dividend;
    Divisor = Meant;
  }
}

Affine Space::quotient(Affine Form, Integer Divisor) {
  assert(Divisor > 0 && "floor division needs a positive divisor");
  undoReciprocal(Form, Divisor);
  Affine Whole = Form.takeMultiples(Divisor);
  Whole.setConstant(floorDiv(Form.constant(), Divisor));
  Form.setConstant(mod(Form.constant(), Divisor));
  Integer Common = gcd(Form.content(), Divisor);
  Affine Numerator = Form.takeMultiples(Common);
  Numerator.setConstant(Form.constant() / Common);
  Divisor /= Common;

  Range Of = range(Numerator);
  Of = {floorDiv(Of.Lo, Divisor), floorDiv(Of.Hi, Divisor)};
  if (Of.isPoint())
    return Whole + Of.Lo;
  auto [Entry, IsNew] = Quotients.try_emplace({Numerator, Divisor});
  if (IsNew)
    Entry->second = add(var::Quotient{Numerator, Divisor}, Of);
  return Whole.addTerm(Entry->second, 1);
}

Affine Space::atZero(const Affine &Form, Var V) {
  Affine Result(Form.constant());
  for (const Term &T : Form.terms())
    if (const auto *Q = as<var::Quotient>(T.V); Q && charge(1))
      Result.add(quotient(atZero(Q->Numerator, V), Q->Divisor), T.Coeff);
    else if (T.V != V)
      Result.addTerm(T.V, T.Coeff);
  return Result;
}

bool Space::constrain(Guard &When, Affine Form, std::optional<Integer> Lo,
                      std::optional<Integer> Hi) const {
  assert(none_of(Form.terms(),
                 [&](const Term &T) { return is<var::Unknown>(T.V); }) &&
         "an Unknown never stands in a guard");
  charge(1 + When.size() / 4);
  Range Of = range(Form);
  if ((Lo && *Lo > Of.Hi) || (Hi && *Hi < Of.Lo))
    return false;
  if (Lo && *Lo <= Of.Lo)
    Lo.reset();
  if (Hi && *Hi >= Of.Hi)
    Hi.reset();
  if (!Lo && !Hi)
    return true;

  // i / d <= m says the same as i <= d * m + d - 1, with a variable less.
  while (std::optional<Var> Q = lastQuotient(Form)) {
    Integer Sign = Form.coeff(*Q);
    if (abs(Sign) != 1)
      break;
    const Integer &Divisor = as<var::Quotient>(*Q)->Divisor;
    Form.take(*Q);
    Form = (Form * Divisor).add(as<var::Quotient>(*Q)->Numerator, Sign);
    if (Lo)
      Lo = *Lo * Divisor - (Sign < 0 ? Divisor - 1 : Divisor * 0);
    if (Hi)
      Hi = *Hi * Divisor + (Sign > 0 ? Divisor - 1 : Divisor * 0);
  }
  Of = Form.range(Ranges);
  return narrow(When, {Form, {Lo.value_or(Of.Lo), Hi.value_or(Of.Hi)}}, Ranges);
}

bool Space::conjoin(Guard &When, const Guard &Other) const {
  charge(Other.size() + When.size() / 4);
  if (When.empty()) {
    When = Other;
    return true;
  }
  return all_of(Other,
                [&](const Constraint &B) { return narrow(When, B, Ranges); });
}

Polytope Space::polytope(const Guard &When, ArrayRef<Var> Spanned,
                         ArrayRef<Affine> Tracked, const Limits &Within) const {
  Polytope P;
  SmallVector<Var, 16> Originals;
  auto Renumber = [&](const Affine &Form) {
    Affine Result(Form.constant());
    for (const Term &T : Form.terms()) {
      auto Local = static_cast<Var>(find(Originals, T.V) - Originals.begin());
      if (Local == Originals.size()) {
        Originals.push_back(T.V);
        auto Override = Within.find(T.V);
        P.addVariable(Override == Within.end() ? Ranges[T.V]
                                               : Override->second);
      }
      Result.addTerm(Local, T.Coeff);
    }
    return Result;
  };
  for (Var V : Spanned)
    Renumber(Affine::of(V));
  for (const Constraint &B : When)
    P.require(Renumber(B.Form), B.Allowed);
  for (const Affine &Form : Tracked)
    P.Tracked.push_back(Renumber(Form));
  for (Var Local = 0; Local < Originals.size(); ++Local)
    if (const auto *Q = as<var::Quotient>(Originals[Local]))
      P.require(Renumber(Q->Numerator).addTerm(Local, -Q->Divisor),
                {0, Q->Divisor - 1});
  return P;
}

bool Space::mayHold(const Guard &When) const {
  if (When.size() < 2 || !charge(When.size()))
    return true;
  Polytope Points = polytope(When, {});
  return !charge(Points.effort() / 2) || Points.simplify();
}

bool Space::neverHolds(const Guard &When) const {

  if (!charge(4 * When.size()))
    return false;
  Polytope Points = polytope(When, {});
  if (!Points.simplify())
    return true;
  // One lucky guess is cheaper than a count.
  if (!charge(Points.effort() * Points.Bounds.size() / 4) ||
      estimatePoints(Points, 1) != 0)
    return false;
  Budget Own(budget::EmptinessSteps, Steps);
  return countPoints(std::move(Points), Own) == Integer(0);
}

} // namespace roofline
