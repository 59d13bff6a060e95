// The types that PTX instructions name.
#ifndef ROOFLINE_TEST_REFERENCE_PTXTYPES_H
#define ROOFLINE_TEST_REFERENCE_PTXTYPES_H

#include "Precision.h"
#include "PtxSyntax.h"

#include "llvm/ADT/APFloat.h"

#include <optional>

namespace roofline::reference {

struct PtxType {
  uint8_t Bits = 0; // Of all lanes together.
  bool IsSigned = false;
  uint8_t Lanes = 1;
  std::optional<llvm::APFloat::Semantics> Real = std::nullopt;
  /// Absent for a format that only conversions take.
  std::optional<Precision> Unit = std::nullopt;

  unsigned laneBits() const { return Bits / Lanes; }
};

/// In the order written, which for a conversion is the result's first.
llvm::SmallVector<PtxType, 2> typesOf(const PtxStatement &Statement);

} // namespace roofline::reference

#endif
