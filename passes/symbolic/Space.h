#ifndef ROOFLINE_PASSES_SYMBOLIC_SPACE_H
#define ROOFLINE_PASSES_SYMBOLIC_SPACE_H

#include "passes/lattice/Budget.h"
#include "passes/lattice/Polytope.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <deque>
#include <map>
#include <memory>

namespace llvm {
class Loop;
class Value;
} // namespace llvm

namespace roofline {

/// Why a value is not known, from the mildest cause to the gravest.
enum class Cause : uint8_t { Nonlinear, MissingInput, Data };

/// A coin's variable has this many values.
inline constexpr int64_t CoinFaces = 1000;

struct Recipe;

struct Variable {
  enum Kind : uint8_t {
    /// A thread's or a block's index.
    Thread,
    Block,
    /// Counts the iterations of a loop.
    Counter,
    /// A Counter whose last value is still to be found.
    OpenCounter,
    /// floor(Numerator / Divisor).
    Quotient,
    /// Where an array lies: Object, or one in global memory if that is null.
    Address,
    /// A loop-carried value while its step is being found.
    Placeholder,
    /// Stands in values, never in guards.
    Unknown,
    /// Decides a condition on an Unknown; stands in guards, never in values.
    Coin
  };
  Kind Is = Unknown;
  /// The innermost loop in whose iterations it changes.
  const llvm::Loop *Scope = nullptr;

  Affine Numerator;
  Integer Divisor;
  const llvm::Value *Object = nullptr;
  bool MayBeNull = false;

  Cause Because = Cause::Data;
  /// For Cause::MissingInput, and for an Address that is an argument.
  std::string InputName;
  /// The known variables that an Unknown changes with.
  llvm::SmallVector<Var, 4> VariesWith;
  /// An Unknown that is a pointer, or a Coin whose odds the user gave.
  bool IsPointer = false, HasGivenOdds = false;
  /// An Unknown that comes out of a hash, so that neighbours lie far apart.
  bool IsScrambled = false;
  /// An Unknown whose range follows from its operands, and is no mere guess.
  bool IsBounded = false;
  /// For an Unknown that single lanes can work out.
  std::shared_ptr<const Recipe> Computed;
};

/// Narrower ranges for some variables.
using Limits = std::map<Var, Range>;

/// The variables of one traced launch, and reasoning about forms over them.
class Space {
public:
  Var add(Variable New, Range Of);
  const Variable &operator[](Var V) const { return Variables[V]; }
  Variable &operator[](Var V) { return Variables[V]; }
  Box box() const { return Ranges; }

  /// Whether \p Test holds for a variable of \p Form, looking into quotients.
  bool any(const Affine &Form,
           llvm::function_ref<bool(const Variable &)> Test) const;
  bool has(const Affine &Form, Variable::Kind Wanted) const;

  /// Tighter than the box gives: knows that i - 8 * (i / 8) is below 8.
  Range range(const Affine &Form) const;
  /// floor(Form / Divisor) for a positive divisor.
  Affine quotient(Affine Form, Integer Divisor);

  /// Adds Lo <= Form <= Hi to \p When. False if that plainly leaves nothing.
  bool constrain(Guard &When, Affine Form, std::optional<Integer> Lo,
                 std::optional<Integer> Hi) const;
  bool conjoin(Guard &When, const Guard &Other) const;

  /// The points of \p When over \p Spanned and whatever \p When and \p Tracked
  /// mention, with the variables renumbered. \p Within overrides some ranges.
  Polytope polytope(const Guard &When, llvm::ArrayRef<Var> Spanned,
                    llvm::ArrayRef<Affine> Tracked = {},
                    const Limits &Within = {}) const;
  /// Quick; true proves nothing.
  bool mayHold(const Guard &When) const;
  /// Exact; false also if the budget ends.
  bool neverHolds(const Guard &When) const;

  /// While a kernel is traced: what all reasoning is charged to.
  Budget *Steps = nullptr;
  bool charge(size_t Work) const { return !Steps || Steps->spend(Work); }

private:
  void undoReciprocal(Affine &Form, Integer &Divisor) const;
  std::optional<Var> lastQuotient(const Affine &Form) const;

  std::deque<Variable> Variables;
  std::vector<Range> Ranges;
  std::map<std::pair<Affine, Integer>, Var> Quotients;
};

} // namespace roofline

#endif
