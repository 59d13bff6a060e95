#ifndef ROOFLINE_PASSES_COUNT_TALLY_H
#define ROOFLINE_PASSES_COUNT_TALLY_H

#include "passes/symbolic/Trace.h"

namespace roofline {

/// Counts the points of an execution's iteration domains, each when it is first
/// asked for.
class Tally {
public:
  struct Times {
    Integer Count;
    Doubts RestsOn;
  };

  Tally(Trace &Of, Budget &Steps, Limits Within = {})
      : Of(Of), Steps(Steps), Within(std::move(Within)),
        Known(Of.Occasions.size()) {}

  const Times &operator[](size_t OccasionIndex);
  Integer bytes(const Touch &T) {
    return (*this)[T.OccasionIndex].Count * T.Bytes;
  }

  /// For a figure that the step budget did not reach.
  Doubts approximation(llvm::StringRef Message);

private:
  Times count(const Occasion &When);

  Trace &Of;

  Budget &Steps;
  Limits Within;
  std::vector<std::optional<Times>> Known;
};

/// \p When without its constraints on Random variables.
Guard withoutCoins(const Space &Vars, Guard When);

/// Count * Share, rounded.
Integer scaled(const Integer &Count, double Share);

} // namespace roofline

#endif
