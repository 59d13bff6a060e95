#ifndef ROOFLINE_PASSES_LATTICE_POLYTOPE_H
#define ROOFLINE_PASSES_LATTICE_POLYTOPE_H

// This folder counts the integer points of polytopes (CountPoints.h), and the
// distinct bytes that an affine address reaches over them (Image.h). It knows
// nothing of GPUs or IR. The triangle 0 <= j <= i < 1000 is
//
//   Polytope P;
//   Var I = P.addVariable({0, 999}), J = P.addVariable({0, 999});
//   P.requireNonNegative(Affine::of(I) - Affine::of(J));
//   countPoints(P, Steps)   // 500500
//
// The steps follow the shape, so a side of a billion costs no more.

#include "passes/lattice/Affine.h"

namespace roofline {

/// The constraint that Form lies in Allowed. A one-sided constraint takes its
/// other side from the variables' ranges.
struct Constraint {
  Affine Form;
  Range Allowed;
  bool operator==(const Constraint &Other) const = default;
};

/// A conjunction of constraints, sorted by form, each in lowest terms.
using Guard = llvm::SmallVector<Constraint, 0>;

/// "v0 + 256*v3 in 0..999 and v6 in 1..7", or "always".
void printGuard(llvm::raw_ostream &OS, const Guard &When, VarNamer Name = {});

/// Adds a constraint. False if that plainly leaves nothing.
bool narrow(Guard &Constraints, Constraint New, Box Bounds);

/// Scale * x >= Limit as a lower bound, Scale * x <= Limit as an upper one.
struct Bound {
  Integer Scale;
  Affine Limit;
};

struct VariableBounds {
  llvm::SmallVector<Bound, 2> Lower, Upper;
};

/// Appends what \p B says of \p V, leaving out a side that always holds.
void collectBounds(const Constraint &B, Var V, Box Bounds,
                   VariableBounds &Into);

/// The integer points of a box that satisfy some constraints.
struct Polytope {
  llvm::SmallVector<Range, 0> Bounds;
  Guard Constraints;
  /// Forms of interest, such as an address. Every change of variables
  /// rewrites them, so that they keep their value at each point.
  llvm::SmallVector<Affine, 0> Tracked;

  Var addVariable(Range Of);
  void require(Affine Form, Range Allowed);
  void requireNonNegative(const Affine &Form);

  /// Tightens the box and drops the constraints that it implies. False if the
  /// polytope turns out to be empty; true proves nothing.
  bool simplify();

  /// About how many steps simplify() takes.
  size_t effort() const;

  bool isTracked(Var V) const;
  bool isConstrained(Var V) const;
  /// The variables that stand in a constraint, ascending.
  llvm::SmallVector<Var> constrainedVariables() const;

  /// Rewrites every form. The range of \p V is the caller's business.
  void substitute(Var V, const Affine &Replacement);
  /// Replaces \p V by a form over the other variables and a new \p V, which
  /// ranges over \p NewRange. The old range becomes a constraint.
  void changeVariable(Var V, const Affine &Replacement, Range NewRange);
  /// Makes \p V stand for V + Rest.
  void shear(Var V, const Affine &Rest);
  /// All bounds on \p V, those of the box first.
  VariableBounds boundsOn(Var V) const;
  /// Drops \p V with every constraint that it stands in.
  void forget(Var V);
  /// Moves out the constraints that are linked to \p Seeds through shared
  /// variables, with those variables.
  Polytope takeComponent(llvm::ArrayRef<Var> Seeds);

  void print(llvm::raw_ostream &OS) const;
  void dump() const;
};

} // namespace roofline

#endif
