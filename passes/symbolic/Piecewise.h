#ifndef ROOFLINE_PASSES_SYMBOLIC_PIECEWISE_H
#define ROOFLINE_PASSES_SYMBOLIC_PIECEWISE_H

#include "passes/symbolic/Assumptions.h"
#include "passes/symbolic/Space.h"

namespace roofline {

struct Piece {
  Guard When;
  Affine Form;
};

/// A function of thread, block and iteration: an affine form on each of some
/// disjoint parts. An IR value is one that is defined wherever the value is
/// computed, and right modulo two to its width. Floats are their bit patterns.
struct Piecewise {
  llvm::SmallVector<Piece, 1> Pieces;
  AssumptionSet RestsOn;

  Piecewise() = default;
  Piecewise(Affine Everywhere) : Pieces{{{}, std::move(Everywhere)}} {}

  bool empty() const { return Pieces.empty(); }
  /// The form, if it is the same in every piece.
  const Affine *uniqueForm() const;
  std::optional<Integer> constant() const;
  bool isPiecewiseConstant() const;

  /// Takes in pieces that are disjoint from these.
  void append(Piecewise Other);
  /// The part where the value is \p Constant, as a Region.
  Piecewise where(const Integer &Constant) const;
  /// Joins neighbouring pieces that have the same form.
  void coalesce(const Space &Vars);

  /// "i6 if i6 in 0..3; 4 if i6 in 4..9".
  void print(llvm::raw_ostream &OS, const Space &Vars) const;
  /// The guards alone, as is all that a Region has.
  void printRegion(llvm::raw_ostream &OS, const Space &Vars) const;
  void dump(const Space &Vars) const;
};

/// A set of points, with the form 0 in each piece.
using Region = Piecewise;
inline Region everywhere() { return Affine(); }

/// Calls \p Visit wherever a piece of \p A meets one of \p B. The visitor adds
/// pieces to the result, which rests on what both rest on.
Piecewise combine(
    const Space &Vars, const Piecewise &A, const Piecewise &B,
    llvm::function_ref<void(Guard, const Affine &, const Affine &, Piecewise &)>
        Visit);

/// A + Factor * B.
Piecewise sum(const Space &Vars, const Piecewise &A, const Piecewise &B,
              const Integer &Factor = 1);
Piecewise restrictTo(const Space &Vars, const Piecewise &Value,
                     const Region &To);

/// Adds the piece (When and Lo <= Tested <= Hi, Form), unless plainly empty.
void addPiece(const Space &Vars, Piecewise &Into, Guard When,
              const Affine &Tested, std::optional<Integer> Lo,
              std::optional<Integer> Hi, Affine Form);

/// Bounds on a piece's form in \p Context; an empty range if it is nowhere.
Range rangeWithin(const Space &Vars, const Piece &P, const Region &Context);

/// Exact; false also if the budget ends.
bool neverHolds(const Space &Vars, const Region &Where);
/// Drops the pieces that plainly hold nowhere in \p Context.
void prune(const Space &Vars, Piecewise &Value,
           const Region &Context = everywhere());

/// For a value that is only used in \p Context: prunes, coalesces, and drops
/// the constraints that all pieces share.
void simplifyWithin(const Space &Vars, Piecewise &Value, const Region &Context);

} // namespace roofline

#endif
