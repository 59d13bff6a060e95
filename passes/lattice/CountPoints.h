#ifndef ROOFLINE_PASSES_LATTICE_COUNTPOINTS_H
#define ROOFLINE_PASSES_LATTICE_COUNTPOINTS_H

#include "passes/Budgets.h"
#include "passes/lattice/Polytope.h"

namespace roofline {

/// The exact number of points, or nothing if the budget ends first. The cost
/// follows the polytope's shape and not its size.
std::optional<Integer> countPoints(Polytope P, Budget &Steps);

/// A seeded, unbiased estimate, for shapes that countPoints gives up on.
Integer estimatePoints(const Polytope &P, int64_t Walks);

} // namespace roofline

#endif
