#ifndef ROOFLINE_SPECS_PRECISION_H
#define ROOFLINE_SPECS_PRECISION_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace roofline {

/// A kind of arithmetic with a ceiling of its own.
enum Precision : uint8_t {
  Fp64,
  Fp32,
  Fp16,
  Bf16,
  TensorFp64,
  TensorTf32,
  TensorFp16,
  TensorBf16,
  TensorFp8,
  TensorFp4,
  TensorInt8
};

inline constexpr std::array AllPrecisions{
    Fp64,       Fp32,       Fp16,      Bf16,      TensorFp64, TensorTf32,
    TensorFp16, TensorBf16, TensorFp8, TensorFp4, TensorInt8};

template <typename T> using ByPrecision = std::array<T, AllPrecisions.size()>;

inline constexpr ByPrecision<llvm::StringRef> PrecisionNames{
    "fp64",        "fp32",        "fp16",        "bf16",
    "tensor_fp64", "tensor_tf32", "tensor_fp16", "tensor_bf16",
    "tensor_fp8",  "tensor_fp4",  "tensor_int8"};

/// Whether it runs on tensor cores.
constexpr bool isTensor(Precision P) {
  return P != Fp64 && P != Fp32 && P != Fp16 && P != Bf16;
}

inline std::optional<Precision> precisionNamed(llvm::StringRef Name) {
  for (Precision P : AllPrecisions)
    if (PrecisionNames[P] == Name)
      return P;
  return std::nullopt;
}

} // namespace roofline

#endif
