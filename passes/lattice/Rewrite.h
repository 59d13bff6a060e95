#ifndef ROOFLINE_PASSES_LATTICE_REWRITE_H
#define ROOFLINE_PASSES_LATTICE_REWRITE_H

#include "passes/Budgets.h"
#include "passes/lattice/Polytope.h"

namespace roofline {

/// Simplifies \p P by changes of variables that map points one to one: solves
/// equalities, fuses `block * B + thread` into one variable, and turns
/// remainders into variables. False if \p P is empty. Stops early, with a
/// valid polytope, when the budget ends.
bool reduce(Polytope &P, Budget &Steps);

} // namespace roofline

#endif
