#ifndef ROOFLINE_PASSES_LATTICE_AFFINE_H
#define ROOFLINE_PASSES_LATTICE_AFFINE_H

#include "support/Integer.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <cassert>

namespace roofline {

using Var = unsigned;

/// The integers from Lo to Hi, both included.
struct Range {
  Integer Lo, Hi;

  bool empty() const { return Hi < Lo; }
  bool isPoint() const { return Lo == Hi; }
  Integer size() const { return Hi - Lo + 1; }
  bool contains(const Range &Other) const {
    return Lo <= Other.Lo && Other.Hi <= Hi;
  }
  Range intersect(const Range &Other) const {
    return {greater(Lo, Other.Lo), lesser(Hi, Other.Hi)};
  }
  Range hull(const Range &Other) const {
    return {lesser(Lo, Other.Lo), greater(Hi, Other.Hi)};
  }
  Range shifted(const Integer &By) const { return {Lo + By, Hi + By}; }
  Range times(const Integer &Factor) const;
  /// The x for which Factor * x lies in this range.
  Range solvedFor(const Integer &Factor) const;
  bool operator==(const Range &Other) const = default;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Range &Of);

/// Names the variables of a printed form. Without one, they are v0, v1, ...
using VarNamer = llvm::function_ref<std::string(Var)>;

/// The range of each variable, by number.
using Box = llvm::ArrayRef<Range>;

struct Term {
  Var V;
  Integer Coeff;
  bool operator==(const Term &Other) const = default;
};

/// A constant plus multiples of variables.
class Affine {
public:
  Affine() = default;
  Affine(const Integer &Constant) : Constant(Constant) {}
  static Affine of(Var V, const Integer &Coeff = 1);

  /// Sorted by variable; no coefficient is zero.
  llvm::ArrayRef<Term> terms() const { return Terms; }
  const Integer &constant() const { return Constant; }
  bool isConstant() const { return Terms.empty(); }
  Integer coeff(Var V) const;
  /// The variable of the first term.
  Var firstVar() const {
    assert(!isConstant() && "a constant has no variable");
    return Terms.front().V;
  }
  bool uses(Var V) const { return coeff(V) != 0; }
  /// The greatest common divisor of the coefficients; 0 for a constant.
  Integer content() const;
  Range range(Box Bounds) const;
  /// The same modulo 2^Width, with the smallest numbers.
  Affine wrapped(unsigned Width) const;

  Affine &add(const Affine &Other, const Integer &Factor = 1);
  Affine &addTerm(Var V, const Integer &Coeff);
  void setConstant(const Integer &Value) { Constant = Value; }
  /// Removes \p V and returns its coefficient.
  Integer take(Var V);
  void substitute(Var V, const Affine &Replacement);
  /// Removes the terms that are multiples of \p Divisor and returns them
  /// divided by it.
  Affine takeMultiples(const Integer &Divisor);

  Affine operator+(const Affine &Other) const {
    return Affine(*this).add(Other);
  }
  Affine operator-(const Affine &Other) const {
    return Affine(*this).add(Other, -1);
  }
  Affine operator*(const Integer &Factor) const {
    return Affine().add(*this, Factor);
  }
  bool operator==(const Affine &Other) const = default;
  bool operator<(const Affine &Other) const;

  /// "4*v0 - v2 + 8".
  void print(llvm::raw_ostream &OS, VarNamer Name = {}) const;
  void dump() const;

private:
  llvm::SmallVector<Term, 3> Terms;
  Integer Constant;
};

} // namespace roofline

#endif
