#ifndef ROOFLINE_MODEL_FORMULA_H
#define ROOFLINE_MODEL_FORMULA_H

#include "model/Verdict.h"

namespace roofline {

/// A count as a polynomial in the kernel's own size arguments.
struct Formula {
  /// A precision, or a metric of bytes.
  std::string Of;
  /// An expression of C: "2*M*N*K".
  std::string Text;
  /// Whether it equals this launch's count, rather than coming close to it.
  bool IsExact = true;
  /// The sizes that it depends on, but not as a polynomial; they keep the
  /// launch's values.
  std::vector<std::string> Fixed;
};

/// The size at which a launch crosses the ridge. With the other sizes fixed,
/// its bound is Above from Value upwards, and the opposite just below Value.
struct Crossover {
  std::string Argument;
  Integer Value;
  Boundedness Above = Boundedness::Compute;

  std::string str() const {
    return nameOf(Above).str() + "-bound from " + Argument + " = " +
           Value.str();
  }
};

} // namespace roofline

#endif
