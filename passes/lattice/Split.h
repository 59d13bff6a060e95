#ifndef ROOFLINE_PASSES_LATTICE_SPLIT_H
#define ROOFLINE_PASSES_LATTICE_SPLIT_H

#include "passes/lattice/Polytope.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace roofline {

/// A way to cut a polytope into disjoint, simpler parts.
struct Split {
  enum Kind : uint8_t {
    /// Separates a constraint's multiples of Modulus from its other terms, with
    /// a
    /// part for each carry between them.
    Carry,
    /// A part for each value of a variable.
    Value,
    /// A part for each remainder of a variable by Modulus.
    Residue
  };
  Kind How;
  /// A constraint's index for Carry, otherwise a variable.
  unsigned Subject;
  Integer Modulus;
  /// About how many parts there are.
  Integer Cost;
};

/// The cheapest Carry split of a constraint, if there is any.
std::optional<Split> cheapestCarrySplit(const Polytope &P);
/// The cheapest split of any kind. \p P must have a constraint.
Split cheapestSplit(const Polytope &P);
Split valueSplit(const Polytope &P, Var V);

/// Visits the parts until \p Visit returns false; says whether it never did.
bool forEachPart(const Polytope &P, const Split &By,
                 llvm::function_ref<bool(Polytope)> Visit);

} // namespace roofline

#endif
