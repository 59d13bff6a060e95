#ifndef ROOFLINE_PASSES_LAUNCH_AGREEMENT_H
#define ROOFLINE_PASSES_LAUNCH_AGREEMENT_H

#include "passes/launch/Planner.h"

namespace roofline {

/// The identities of the host variables that a plan leaves to guesses.
std::set<std::string> openVariablesOf(const LaunchPlan &Plan);

/// Finds one value for a host variable that several kernels have guessed.
class Agreement {
public:
  void add(const HostGuess &Guess);
  /// Nothing if no kernel has a view.
  std::optional<int64_t> value() const;

private:
  HostGuess Strongest;
  /// A size that is large has to fit the arrays of all.
  std::optional<int64_t> SmallestLarge;
  int64_t Largest = 0;
};

} // namespace roofline

#endif
