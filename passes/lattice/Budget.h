#ifndef ROOFLINE_PASSES_LATTICE_BUDGET_H
#define ROOFLINE_PASSES_LATTICE_BUDGET_H

#include <cstdint>

namespace roofline {

/// An allowance of work, in steps rather than seconds so that every machine
/// gives the same answer. Spending also draws on the enclosing budget.
class Budget {
public:
  explicit Budget(int64_t Steps, Budget *Enclosing = nullptr)
      : Left(Steps), Enclosing(Enclosing) {}

  /// False once the allowance is gone.
  bool spend(uint64_t Steps = 1) {
    Left -= static_cast<int64_t>(Steps);
    if (Enclosing)
      Enclosing->spend(Steps);
    return !exhausted();
  }
  bool exhausted() const {
    return Left < 0 || (Enclosing && Enclosing->exhausted());
  }
  int64_t left() const { return Left; }

private:
  int64_t Left;
  Budget *Enclosing;
};

} // namespace roofline

#endif
