#ifndef ROOFLINE_SUPPORT_INTEGER_H
#define ROOFLINE_SUPPORT_INTEGER_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <optional>
#include <string>
#include <utility>

namespace roofline {

/// An integer that cannot overflow: a launch's totals can pass 2^64.
///
/// The analysis spends its time copying these, so they are plain data. Up to
/// 2^126 they hold their value. The rare larger ones are kept once each, for as
/// long as the process lives.
class Integer {
public:
  Integer(int64_t Value = 0) : Low(Value), High(Value < 0 ? -1 : 0) {}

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
  bool fitsInt64() const { return High == Low >> 63; }
  int64_t toInt64() const {
    assert(fitsInt64() && "it is too large");
    return Low;
  }
  double toDouble() const;
  std::string str() const;

  friend bool operator==(const Integer &A, const Integer &B) {
    return A.High == B.High &&
           (A.Low == B.Low || (A.isHuge() && compareHuge(A, B) == 0));
  }
  friend std::strong_ordering operator<=>(const Integer &A, const Integer &B) {
    return A.isHuge() || B.isHuge() ? compareHuge(A, B) <=> 0
                                    : A.wide() <=> B.wide();
  }
  friend Integer operator+(const Integer &A, const Integer &B) {
    return A.fitsInt64() && B.fitsInt64() ? holding(Wide{A.Low} + B.Low)
                                          : sumOfLarge(A, B);
  }
  friend Integer operator*(const Integer &A, const Integer &B) {
    int64_t Product = 0;
    return A.fitsInt64() && B.fitsInt64() &&
                   !__builtin_mul_overflow(A.Low, B.Low, &Product)
               ? Product
               : productOfLarge(A, B);
  }
  Integer operator-() const { return isHuge() ? *this * -1 : holding(-wide()); }
  friend Integer operator-(const Integer &A, const Integer &B) {
    return A + -B;
  }
  /// Both round as C++ does.
  friend Integer operator/(const Integer &A, const Integer &B) {
    return A.fitsInt64() && B.fitsInt64() && B.Low > 0 ? A.Low / B.Low
                                                       : quotientOfLarge(A, B);
  }
  friend Integer operator%(const Integer &A, const Integer &B) {
    return A.fitsInt64() && B.fitsInt64() && B.Low > 0 ? A.Low % B.Low
                                                       : A - A / B * B;
  }
  Integer &operator+=(const Integer &B) { return *this = *this + B; }
  Integer &operator-=(const Integer &B) { return *this = *this - B; }
  Integer &operator*=(const Integer &B) { return *this = *this * B; }
  Integer &operator/=(const Integer &B) { return *this = *this / B; }
  Integer &operator%=(const Integer &B) { return *this = *this % B; }
  Integer &operator++() { return *this += 1; }
  Integer &operator--() { return *this -= 1; }

  friend Integer abs(const Integer &A) { return A < 0 ? -A : A; }
  friend Integer floorDiv(const Integer &A, const Integer &B) {
    Integer Quotient = A / B;
    return (A < 0) != (B < 0) && Quotient * B != A ? Quotient - 1 : Quotient;
  }
  friend Integer ceilDiv(const Integer &A, const Integer &B) {
    return -floorDiv(-A, B);
  }
  /// From 0 to \p B - 1.
  friend Integer mod(const Integer &A, const Integer &B) {
    assert(B > 0 && "no such remainder");
    Integer Rest = A % B;
    return Rest < 0 ? Rest + B : Rest;
  }
  friend Integer gcd(Integer A, Integer B) {
    while (B != 0)
      A = std::exchange(B, A % B);
    return abs(A);
  }
  friend Integer lcm(const Integer &A, const Integer &B) {
    return abs(A * B) / gcd(A, B);
  }

private:
  using Wide = __int128_t;
  static constexpr unsigned HeldBits = 127;
  static constexpr int64_t HugeMark = INT64_MIN;

  bool isHuge() const { return High == HugeMark; }
  Wide wide() const { return Wide{High} << 64 | static_cast<uint64_t>(Low); }
  /// Its size must be below 2^126.
  static Integer holding(Wide Value) {
    Integer Result(static_cast<int64_t>(Value));
    Result.High = static_cast<int64_t>(Value >> 64);
    return Result;
  }
  /// Those that hold it, with its sign.
  unsigned bits() const;
  const llvm::APInt &huge() const;
  static int compareHuge(const Integer &A, const Integer &B);
  static Integer sumOfLarge(const Integer &A, const Integer &B);
  static Integer productOfLarge(const Integer &A, const Integer &B);
  static Integer quotientOfLarge(const Integer &A, const Integer &B);

  /// For a huge one, Low is the address of its value.
  int64_t Low, High;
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
