#include "support/Units.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>

using namespace llvm;

namespace roofline {

std::string rounded(double Value, int Digits) {
  if (Value == 0)
    return "0";
  int Whole = static_cast<int>(std::floor(std::log10(Value))) + 1;
  std::string Text;
  raw_string_ostream(Text) << format("%.*f", std::max(0, Digits - Whole),
                                     Value);
  if (!StringRef(Text).contains('.'))
    return Text;
  return StringRef(Text).rtrim('0').rtrim('.').str();
}

std::string withUnit(double Value, StringRef Unit) {
  constexpr StringRef Prefixes[] = {"n", "u", "m", "",  "k", "M",
                                    "G", "T", "P", "E", "Z", "Y"};
  constexpr size_t Plain = 3;
  constexpr double RoundsUpToThousand = 999.5;
  size_t Largest = Unit == "s" ? Plain : std::size(Prefixes) - 1, At = Plain;
  for (; Value >= RoundsUpToThousand && At < Largest; ++At)
    Value /= 1000;
  for (; Value > 0 && Value * 1000 < RoundsUpToThousand && At > 0; --At)
    Value *= 1000;
  return rounded(Value, 3) + " " + Prefixes[At].str() + Unit.str();
}

} // namespace roofline
