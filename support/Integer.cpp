#include "support/Integer.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace roofline {

Integer Integer::fromBits(const APInt &Bits, bool Signed) {
  APInt Wide = Signed ? Bits : Bits.zext(Bits.getBitWidth() + 1);
  if (Wide.getSignificantBits() <= 64)
    return Wide.getSExtValue();
  constexpr unsigned Step = 32;
  return fromBits(Wide.ashr(Step), true) * Integer(int64_t{1} << Step) +
         static_cast<int64_t>(Wide.extractBitsAsZExtValue(Step, 0));
}

Integer Integer::powerOfTwo(unsigned Exponent) {
  return fromBits(APInt::getOneBitSet(Exponent + 1, Exponent), false);
}

Integer Integer::fromDouble(double Value) {
  constexpr unsigned WidestDouble = 1025;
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
  std::string Digits = str();
  return APInt(4 * Digits.size(), Digits, 10).sextOrTrunc(Width);
}

Integer Integer::wrapped(unsigned Width, bool Signed) const {
  return fromBits(toBits(Width), Signed);
}

double Integer::toDouble() const {
  if (fitsInt64())
    return static_cast<double>(toInt64());
  return APFloat(APFloat::IEEEdouble(), str()).convertToDouble();
}

std::string Integer::str() const {
  std::string Text;
  raw_string_ostream Stream(Text);
  print(Stream);
  return Text;
}

} // namespace roofline
