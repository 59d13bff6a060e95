#include "support/Integer.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>
#include <set>

using namespace llvm;

namespace roofline {

Integer Integer::fromBits(const APInt &Bits, bool Signed) {
  if (Signed ? Bits.isSignedIntN(64) : Bits.isIntN(63))
    return Signed ? Bits.getSExtValue()
                  : static_cast<int64_t>(Bits.getZExtValue());
  unsigned Room = std::max(Bits.getBitWidth() + 1, 128U);
  APInt Value = Signed ? Bits.sext(Room) : Bits.zext(Room);
  Integer Result;
  // The held values are symmetric, so that negation keeps the form.
  if (Value.abs().getActiveBits() < HeldBits) {
    Result.Low = static_cast<int64_t>(Value.extractBitsAsZExtValue(64, 0));
    Result.High = static_cast<int64_t>(Value.extractBitsAsZExtValue(64, 64));
    return Result;
  }
  // A lock could be held at a fork, so each thread has its own. Values outlive
  // it.
  thread_local auto &Kept =
      *new std::set<APInt, decltype([](const APInt &A, const APInt &B) {
                      return A.getBitWidth() != B.getBitWidth()
                                 ? A.getBitWidth() < B.getBitWidth()
                                 : A.slt(B);
                    })>;
  Result.Low = std::bit_cast<int64_t>(
      &*Kept.insert(Value.trunc(Value.getSignificantBits())).first);
  Result.High = HugeMark;
  return Result;
}

const APInt &Integer::huge() const {
  return *std::bit_cast<const APInt *>(Low);
}

unsigned Integer::bits() const {
  if (isHuge())
    return huge().getBitWidth();
  auto Sign = static_cast<uint64_t>(High >> 63);
  uint64_t Upper = static_cast<uint64_t>(High) ^ Sign;
  return 1 + (Upper != 0 ? 64 + llvm::bit_width(Upper)
                         : llvm::bit_width(static_cast<uint64_t>(Low) ^ Sign));
}

int Integer::compareHuge(const Integer &A, const Integer &B) {
  unsigned Width = std::max(A.bits(), B.bits());
  APInt X = A.toBits(Width), Y = B.toBits(Width);
  return X == Y ? 0 : X.slt(Y) ? -1 : 1;
}

Integer Integer::sumOfLarge(const Integer &A, const Integer &B) {
  unsigned Width = std::max(A.bits(), B.bits()) + 1;
  return Width < HeldBits ? holding(A.wide() + B.wide())
                          : fromBits(A.toBits(Width) + B.toBits(Width), true);
}

Integer Integer::productOfLarge(const Integer &A, const Integer &B) {
  unsigned Width = A.bits() + B.bits();
  return Width < HeldBits ? holding(A.wide() * B.wide())
                          : fromBits(A.toBits(Width) * B.toBits(Width), true);
}

Integer Integer::quotientOfLarge(const Integer &A, const Integer &B) {
  assert(B != 0 && "a division by zero");
  unsigned Width = std::max(A.bits(), B.bits()) + 1;
  return Width < HeldBits
             ? holding(A.wide() / B.wide())
             : fromBits(A.toBits(Width).sdiv(B.toBits(Width)), true);
}

Integer Integer::powerOfTwo(unsigned Exponent) {
  if (Exponent + 1 < HeldBits)
    return holding(Wide{1} << Exponent);
  return fromBits(APInt::getOneBitSet(Exponent + 1, Exponent), false);
}

Integer Integer::fromDouble(double Value) {
  constexpr unsigned WidestDouble = 1025;
  if (std::abs(Value) < 0x1p63)
    return static_cast<int64_t>(Value);
  return fromBits(APIntOps::RoundDoubleToAPInt(Value, WidestDouble), true);
}

std::optional<Integer> Integer::parse(StringRef Text) {
  bool Negative = Text.consume_front("-");
  APInt Bits;
  if (Text.getAsInteger(10, Bits))
    return std::nullopt;
  Integer Magnitude = fromBits(Bits, false);
  return Negative ? Integer(-Magnitude) : Magnitude;
}

APInt Integer::toBits(unsigned Width) const {
  if (fitsInt64())
    return APInt(64, toInt64(), true).sextOrTrunc(Width);
  if (isHuge())
    return huge().sextOrTrunc(Width);
  return APInt(128, {static_cast<uint64_t>(Low), static_cast<uint64_t>(High)})
      .sextOrTrunc(Width);
}

Integer Integer::wrapped(unsigned Width, bool Signed) const {
  if (isHuge() || Width == 0 || Width > 64)
    return fromBits(toBits(Width), Signed);
  uint64_t Bits =
      static_cast<uint64_t>(Low) & maskTrailingOnes<uint64_t>(Width);
  return Signed ? SignExtend64(Bits, Width) : holding(Bits);
}

double Integer::toDouble() const {
  if (fitsInt64())
    return static_cast<double>(Low);
  APFloat Real(APFloat::IEEEdouble());
  Real.convertFromAPInt(toBits(bits()), true, APFloat::rmNearestTiesToEven);
  return Real.convertToDouble();
}

std::string Integer::str() const {
  return fitsInt64() ? std::to_string(Low) : toString(toBits(bits()), 10, true);
}

} // namespace roofline
