#ifndef ROOFLINE_SUPPORT_UNITS_H
#define ROOFLINE_SUPPORT_UNITS_H

#include "support/Integer.h"

namespace roofline {

/// \p Digits significant digits at most, with no exponent: 0.17, 20, 683.
std::string rounded(double Value, int Digits = 2);

/// Three digits and a decimal prefix: "805 MB", "134 MFLOP", "240 us".
std::string withUnit(double Value, llvm::StringRef Unit);

inline std::string amount(const Integer &Count, llvm::StringRef Unit) {
  return withUnit(Count.toDouble(), Unit);
}

} // namespace roofline

#endif
