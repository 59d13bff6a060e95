#ifndef ROOFLINE_SUPPORT_INTEGER_H
#define ROOFLINE_SUPPORT_INTEGER_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace roofline {

/// An integer that cannot overflow: a launch's totals can pass 2^64.
class Integer : public llvm::DynamicAPInt {
public:
  Integer(int64_t Value = 0) : DynamicAPInt(Value) {}
  /// Whatever is computed from a large DynamicAPInt keeps its slow form, so a
  /// result that fits a word is made anew.
  Integer(const DynamicAPInt &Value)
      : DynamicAPInt(fitsInt64(Value)
                         ? DynamicAPInt(static_cast<int64_t>(Value))
                         : Value) {}

  static Integer fromBits(const llvm::APInt &Bits, bool Signed);
  static Integer powerOfTwo(unsigned Exponent);
  /// Truncates towards zero. \p Value must be finite.
  static Integer fromDouble(double Value);
  /// Decimal digits with an optional minus sign.
  static std::optional<Integer> parse(llvm::StringRef Text);

  /// The low \p Width bits in two's complement.
  llvm::APInt toBits(unsigned Width) const;
  /// The value of the low \p Width bits.
  Integer wrapped(unsigned Width, bool Signed) const;
  bool fitsInt64() const { return fitsInt64(*this); }
  int64_t toInt64() const { return static_cast<int64_t>(*this); }
  double toDouble() const;
  std::string str() const;

private:
  static bool fitsInt64(const DynamicAPInt &Value) {
    return Value >= INT64_MIN && Value <= INT64_MAX;
  }
};

inline Integer lesser(const Integer &A, const Integer &B) {
  return B < A ? B : A;
}
inline Integer greater(const Integer &A, const Integer &B) {
  return A < B ? B : A;
}
/// 0 if \p Whole is.
inline double ratio(const Integer &Part, const Integer &Whole) {
  return Whole == 0 ? 0 : Part.toDouble() / Whole.toDouble();
}

} // namespace roofline

#endif
