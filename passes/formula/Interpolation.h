#ifndef ROOFLINE_PASSES_FORMULA_INTERPOLATION_H
#define ROOFLINE_PASSES_FORMULA_INTERPOLATION_H

#include "passes/formula/SizePolynomial.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace roofline {

struct Interpolated {
  SizePolynomial Polynomial;
  /// The sizes in which the function is no polynomial, by their index.
  std::vector<size_t> Fixed;
};

/// A count by the sizes; nothing where it is not known.
using SizeFunction =
    llvm::function_ref<std::optional<Integer>(const std::vector<Integer> &)>;

/// The polynomial that \p Count is at round sizes near \p Origin, by Newton's
/// differences. It is confirmed at one more point, away from all others. Round
/// sizes are powers of two, or else multiples of \p Tile.
std::optional<Interpolated> interpolate(SizeFunction Count,
                                        const std::vector<Integer> &Origin,
                                        int64_t Tile);

} // namespace roofline

#endif
