#include "passes/formula/SizePolynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace llvm;

namespace roofline {

using Monomial = std::pair<SizePolynomial::Powers, Integer>;

static unsigned degreeOf(const SizePolynomial::Powers &Each) {
  return std::reduce(Each.begin(), Each.end());
}

static Integer valueOf(const Monomial &Term, ArrayRef<Integer> Sizes) {
  Integer Product = Term.second;
  for (auto [Power, Size] : zip(Term.first, Sizes))
    for (unsigned Done = 0; Done < Power; ++Done)
      Product *= Size;
  return Product;
}

void SizePolynomial::add(const SizePolynomial &Other) {
  Integer Common = lcm(Denominator, Other.Denominator);
  for (Integer &Numerator : make_second_range(Numerators))
    Numerator *= Common / Denominator;
  for (const auto &[Each, Numerator] : Other.Numerators)
    Numerators[Each] += Numerator * (Common / Other.Denominator);
  Denominator = Common;
  std::erase_if(Numerators, [](const auto &Term) { return Term.second == 0; });
}

void SizePolynomial::multiply(size_t Index, const Integer &Root,
                              const Integer &Divisor) {
  Integer Sign = Divisor < 0 ? -1 : 1;
  for (const auto &[Each, Numerator] : std::exchange(Numerators, {})) {
    Numerators[Each] -= Numerator * Root * Sign;
    Powers Higher = Each;
    ++Higher[Index];
    Numerators[Higher] += Numerator * Sign;
  }
  Denominator *= abs(Divisor);
}

Integer SizePolynomial::numeratorAt(ArrayRef<Integer> Sizes) const {
  Integer Sum = 0;
  for (const auto &Term : Numerators)
    Sum += valueOf(Term, Sizes);
  return Sum;
}

bool SizePolynomial::isConstant() const {
  return all_of(Numerators,
                [](const auto &Term) { return degreeOf(Term.first) == 0; });
}

void SizePolynomial::keepLargest(size_t Most, ArrayRef<Integer> Sizes) {
  while (Numerators.size() > Most)
    Numerators.erase(min_element(Numerators, [&](const auto &A, const auto &B) {
      return abs(valueOf(A, Sizes)) < abs(valueOf(B, Sizes));
    }));
}

std::string SizePolynomial::str(ArrayRef<std::string> Names) const {
  std::vector<Monomial> Terms(Numerators.begin(), Numerators.end());
  sort(Terms, [](const Monomial &A, const Monomial &B) {
    return std::tuple(degreeOf(A.first), A.second > 0, A.first) >
           std::tuple(degreeOf(B.first), B.second > 0, B.first);
  });
  Integer Content = 0;
  for (const Monomial &Term : Terms)
    Content = gcd(Content, abs(Term.second));

  std::string Text;
  for (const auto &[Each, Numerator] : Terms) {
    SmallVector<std::string> Factors;
    if (Integer Own = abs(Numerator) / Content; Own != 1 || degreeOf(Each) == 0)
      Factors.push_back(Own.str());
    for (auto [Power, Name] : zip(Each, Names))
      Factors.append(Power, Name);
    if (Text.empty())
      Text = Numerator < 0 ? "-" : "";
    else
      Text += Numerator < 0 ? " - " : " + ";
    Text += join(Factors, "*");
  }
  Integer Common = gcd(Content, Denominator), Factor = Content / Common,
          Divisor = Denominator / Common;
  if (Terms.size() > 1 && (Factor != 1 || Divisor != 1))
    Text = "(" + Text + ")";
  return (Factor == 1 ? "" : Factor.str() + "*") + Text +
         (Divisor == 1 ? "" : "/" + Divisor.str());
}

} // namespace roofline
