// The units in which FLOPs are counted.
#ifndef ROOFLINE_TEST_REFERENCE_PRECISION_H
#define ROOFLINE_TEST_REFERENCE_PRECISION_H

#include <array>
#include <cstdint>

namespace roofline::reference {

enum class Precision : uint8_t {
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

inline constexpr std::array PrecisionNames = {
    "fp64",        "fp32",        "fp16",        "bf16",
    "tensor_fp64", "tensor_tf32", "tensor_fp16", "tensor_bf16",
    "tensor_fp8",  "tensor_fp4",  "tensor_int8"};

/// Indexed by Precision.
using Flops = std::array<uint64_t, PrecisionNames.size()>;

} // namespace roofline::reference

#endif
