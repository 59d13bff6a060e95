#include "passes/lattice/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace roofline {

Polynomial::Polynomial(const Affine &Form) {
  if (Form.constant() != 0)
    Numerators[{}] = Form.constant();
  for (const Term &T : Form.terms())
    Numerators[{T.V}] = T.Coeff;
}

Integer Polynomial::constant() const {
  if (Numerators.empty())
    return 0;
  return Numerators.begin()->second / Denominator;
}

SmallVector<Var> Polynomial::variables() const {
  SmallVector<Var> Variables;
  for (const auto &[Powers, Coeff] : Numerators)
    append_range(Variables, Powers);
  sort(Variables);
  Variables.erase(unique(Variables), Variables.end());
  return Variables;
}

void Polynomial::addNumerators(const Polynomial &Other, const Integer &Factor) {
  for (const auto &[Powers, Coeff] : Other.Numerators) {
    Integer &Sum = Numerators[Powers];
    Sum += Coeff * Factor;
    if (Sum == 0)
      Numerators.erase(Powers);
  }
}

Polynomial Polynomial::times(const Polynomial &Other, Budget &Steps) const {
  Polynomial Product;
  if (!Steps.spend(1 + Numerators.size() * Other.Numerators.size() / 2))
    return Product;
  for (const auto &[Mine, MyCoeff] : Numerators)
    for (const auto &[Theirs, TheirCoeff] : Other.Numerators) {
      Monomial Powers;
      std::ranges::merge(Mine, Theirs, std::back_inserter(Powers));
      Product.Numerators[Powers] += MyCoeff * TheirCoeff;
    }
  return Product;
}

Polynomial Polynomial::compose(ArrayRef<Affine> Values, Budget &Steps) const {
  Polynomial Result;
  Result.Denominator = Denominator;
  for (const auto &[Powers, Coeff] : Numerators) {
    Polynomial Product(Affine(1));
    for (Var V : Powers)
      Product = Product.times(Polynomial(Values[V]), Steps);
    Result.addNumerators(Product, Coeff);
  }
  return Result;
}

// x^p is a sum of falling powers weighted by Stirling numbers, and the falling
// power j sums to the falling power j + 1 over j + 1.
Polynomial Polynomial::sumOver(Var V, const Affine &First, const Affine &Last,
                               Budget &Steps) const {
  std::vector<Polynomial> ByPower;
  for (const auto &[Powers, Coeff] : Numerators) {
    Monomial Others = Powers;
    erase(Others, V);
    size_t Power = Powers.size() - Others.size();
    if (ByPower.size() <= Power)
      ByPower.resize(Power + 1, Polynomial());
    ByPower[Power].Numerators[Others] = Coeff;
  }

  auto Degrees = static_cast<int64_t>(ByPower.size());
  Integer Common = 1;
  for (int64_t J = 1; J <= Degrees; ++J)
    Common = lcm(Common, Integer(J));

  Polynomial Sum, Above(Affine(1)), Below(Affine(1));
  Sum.Denominator = Denominator * Common;
  std::vector<Polynomial> FallingSums;
  SmallVector<Integer> Stirling{1};
  for (int64_t Power = 0; Power < Degrees; ++Power) {
    Above = Above.times(Polynomial(Last + Affine(1 - Power)), Steps);
    Below = Below.times(Polynomial(First - Affine(Power)), Steps);
    FallingSums.push_back(Above);
    FallingSums.back().addNumerators(Below, -1);

    Polynomial PowerSum;
    for (int64_t J = 0; J <= Power; ++J)
      PowerSum.addNumerators(FallingSums[J], Stirling[J] * Common / (J + 1));
    Sum.addNumerators(ByPower[Power].times(PowerSum, Steps), 1);

    Stirling.push_back(0);
    for (int64_t J = Power + 1; J > 0; --J)
      Stirling[J] = Stirling[J] * J + Stirling[J - 1];
    Stirling[0] = 0;
  }
  return Sum;
}

} // namespace roofline
