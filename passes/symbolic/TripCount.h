#ifndef ROOFLINE_PASSES_SYMBOLIC_TRIPCOUNT_H
#define ROOFLINE_PASSES_SYMBOLIC_TRIPCOUNT_H

#include "passes/symbolic/Piecewise.h"

namespace roofline {

/// What the exits of a loop say of its length. None of it is proved.
struct TripGuess {
  /// The number of the last iteration, if an exit that is affine gives one.
  std::optional<Piecewise> LastIteration;
  /// Of the Random variables that also decide exits: the worst cause, and
  /// whether any cause is Nonlinear.
  const Uncertainty *RandomExit = nullptr;
  bool HasNonlinearExit = false;
  AssumptionSet RestsOn;
};

/// Finds the first value of the open \p Counter that lies in \p Exits, for the
/// points of \p Entered.
TripGuess findFirstExit(Space &Vars, Var Counter, Region Exits,
                        const Region &Entered);

} // namespace roofline

#endif
