#ifndef ROOFLINE_PASSES_FORMULA_SIZEPOLYNOMIAL_H
#define ROOFLINE_PASSES_FORMULA_SIZEPOLYNOMIAL_H

#include "support/Integer.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <vector>

namespace roofline {

/// A polynomial in a launch's sizes, with rational coefficients.
struct SizePolynomial {
  /// The power of each size.
  using Powers = std::vector<unsigned>;

  std::map<Powers, Integer> Numerators;
  Integer Denominator = 1;

  void add(const SizePolynomial &Other);
  /// Multiplies by (size \p Index - \p Root) / \p Divisor.
  void multiply(size_t Index, const Integer &Root, const Integer &Divisor);

  /// Times the denominator.
  Integer numeratorAt(llvm::ArrayRef<Integer> Sizes) const;
  bool isConstant() const;
  /// Keeps the \p Most terms that are largest at \p Sizes.
  void keepLargest(size_t Most, llvm::ArrayRef<Integer> Sizes);
  /// "4*(M*N + K)", "(n*n + n)/2".
  std::string str(llvm::ArrayRef<std::string> Names) const;
};

} // namespace roofline

#endif
