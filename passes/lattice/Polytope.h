#ifndef ROOFLINE_PASSES_LATTICE_POLYTOPE_H
#define ROOFLINE_PASSES_LATTICE_POLYTOPE_H

#include "passes/lattice/Affine.h"

namespace roofline {

/// The constraint that Form lies in Allowed. A one-sided constraint takes its
/// other side from the variables' ranges.
struct Band {
  Affine Form;
  Range Allowed;
  bool operator==(const Band &Other) const = default;
};

/// A conjunction of bands, sorted by form, each in lowest terms.
using Guard = llvm::SmallVector<Band, 0>;

/// Adds a constraint. False if that plainly leaves nothing.
bool narrow(Guard &Bands, Band New, Box Bounds);

/// Scale * x >= Limit as a lower bound, Scale * x <= Limit as an upper one.
struct Bound {
  Integer Scale;
  Affine Limit;
};

struct VariableBounds {
  llvm::SmallVector<Bound, 2> Lower, Upper;
};

/// Appends what \p B says of \p V, leaving out a side that always holds.
void collectBounds(const Band &B, Var V, Box Bounds, VariableBounds &Into);

/// The integer points of a box that satisfy some bands.
struct Polytope {
  llvm::SmallVector<Range, 0> Bounds;
  Guard Bands;
  /// Forms of interest, such as an address. Every change of variables
  /// rewrites them, so that they keep their value at each point.
  llvm::SmallVector<Affine, 0> Tracked;

  Var addVariable(Range Of);
  void require(Affine Form, Range Allowed);
  void requireNonNegative(const Affine &Form);

  /// Tightens the box and drops the bands that it implies. False if the
  /// polytope turns out to be empty; true proves nothing.
  bool simplify();

  /// About how many steps simplify() takes.
  size_t effort() const;

  bool isTracked(Var V) const;
  bool isConstrained(Var V) const;
  /// The variables that stand in a band, ascending.
  llvm::SmallVector<Var> constrainedVariables() const;

  /// Rewrites every form. The range of \p V is the caller's business.
  void substitute(Var V, const Affine &Replacement);
  /// Replaces \p V by a form over the other variables and a new \p V, which
  /// ranges over \p NewRange. The old range becomes a band.
  void changeVariable(Var V, const Affine &Replacement, Range NewRange);
  /// Makes \p V stand for V + Rest.
  void shear(Var V, const Affine &Rest);
  /// All bounds on \p V, those of the box first.
  VariableBounds boundsOn(Var V) const;
  /// Drops \p V with every band that it stands in.
  void forget(Var V);
  /// Moves out the bands that are linked to \p Seeds through shared variables,
  /// with those variables.
  Polytope takeComponent(llvm::ArrayRef<Var> Seeds);
};

} // namespace roofline

#endif
