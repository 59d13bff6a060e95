#ifndef ROOFLINE_PASSES_LATTICE_POLYNOMIAL_H
#define ROOFLINE_PASSES_LATTICE_POLYNOMIAL_H

#include "passes/Budgets.h"
#include "passes/lattice/Affine.h"

#include <map>

namespace roofline {

/// A polynomial with rational coefficients: what is left of a triangular loop
/// once it has been summed over. Results are meaningless once the budget ends.
class Polynomial {
public:
  explicit Polynomial(const Affine &Form);

  /// The value of a constant polynomial, which must be whole.
  Integer constant() const;
  llvm::SmallVector<Var> variables() const;

  /// Replaces each variable I by Values[I], all at once.
  Polynomial compose(llvm::ArrayRef<Affine> Values, Budget &Steps) const;
  /// The sum for \p V from \p First to \p Last, given First <= Last.
  Polynomial sumOver(Var V, const Affine &First, const Affine &Last,
                     Budget &Steps) const;

private:
  /// Its variables in order, each repeated as often as its power.
  using Monomial = llvm::SmallVector<Var, 4>;

  Polynomial() = default;
  void addNumerators(const Polynomial &Other, const Integer &Factor);
  Polynomial times(const Polynomial &Other, Budget &Steps) const;

  std::map<Monomial, Integer> Numerators;
  Integer Denominator = 1;
};

} // namespace roofline

#endif
