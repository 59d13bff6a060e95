#include "PtxTypes.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace roofline::reference {

static std::optional<PtxType> typeNamed(StringRef Word) {
  if (Word == "pred")
    return PtxType{1};
  if (StringRef Bits = Word.drop_front();
      StringRef("bsu").contains(Word.front()) &&
      is_contained({"8", "16", "32", "64"}, Bits))
    return PtxType{uint8_t(std::stoi(Bits.str())), Word.front() == 's'};
  uint8_t Lanes = Word.consume_back("x2") ? 2 : 1;
  auto Real = [&](unsigned Bits, APFloat::Semantics Format,
                  std::optional<Precision> Unit = std::nullopt) {
    return PtxType{uint8_t(Bits * Lanes), false, Lanes, Format, Unit};
  };
  return StringSwitch<std::optional<PtxType>>(Word)
      .Case("f64", Real(64, APFloat::S_IEEEdouble, Precision::Fp64))
      .Case("f32", Real(32, APFloat::S_IEEEsingle, Precision::Fp32))
      .Case("f16", Real(16, APFloat::S_IEEEhalf, Precision::Fp16))
      .Case("bf16", Real(16, APFloat::S_BFloat, Precision::Bf16))
      .Case("tf32", Real(32, APFloat::S_IEEEsingle))
      .Case("e4m3", Real(8, APFloat::S_Float8E4M3FN))
      .Case("e5m2", Real(8, APFloat::S_Float8E5M2))
      .Default(std::nullopt);
}

SmallVector<PtxType, 2> typesOf(const PtxStatement &Statement) {
  SmallVector<PtxType, 2> Types;
  for (StringRef Word : Statement.Words)
    if (std::optional<PtxType> Type = typeNamed(Word))
      Types.push_back(*Type);
  return Types;
}

} // namespace roofline::reference
