// Floats of eight bits, which are only stored and converted.
#pragma once

#include "hip_bf16.h"
#include "hip_fp16.h"

enum __hip_fp8_interpretation_t {
  __HIP_E4M3,
  __HIP_E5M2,
  __HIP_E4M3_FNUZ,
  __HIP_E5M2_FNUZ
};
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
using __hip_fp8_storage_t = unsigned char;
using __hip_fp8x2_storage_t = unsigned short;
using __hip_fp8x4_storage_t = unsigned;

extern "C" __host__ __device__ unsigned char __nv_float2fp8_rn(float, int);
extern "C" __host__ __device__ float __nv_fp82float_rn(unsigned char, int);

__ROOFLINE_HOST_DEVICE __hip_fp8_storage_t __hip_cvt_float_to_fp8(
    float __v, __hip_saturation_t, __hip_fp8_interpretation_t __as) {
  return __nv_float2fp8_rn(__v, __as);
}

template <__hip_fp8_interpretation_t As> struct __hip_fp8 {
  static constexpr auto __default_saturation = __HIP_SATFINITE;
  static constexpr auto __default_interpret = As;
  __hip_fp8_storage_t __x;
  __hip_fp8() = default;
  template <class T, class = decltype(float(T()))>
  __host__ __device__ __hip_fp8(T __v) : __x(__nv_float2fp8_rn(__v, As)) {}
  __host__ __device__ operator float() const {
    return __nv_fp82float_rn(__x, As);
  }
};

template <__hip_fp8_interpretation_t As, class Bits, class Floats>
struct __hip_fp8_vector {
  Bits __x;
  __hip_fp8_vector() = default;
  __host__ __device__ __hip_fp8_vector(Floats __v) : __x(0) {
    for (unsigned __i = 0; __i < sizeof(Bits); ++__i)
      __x |= Bits(__nv_float2fp8_rn((&__v.x)[__i], As)) << 8 * __i;
  }
  __host__ __device__ operator Floats() const {
    Floats __v;
    for (unsigned __i = 0; __i < sizeof(Bits); ++__i)
      (&__v.x)[__i] = __nv_fp82float_rn(__x >> 8 * __i, As);
    return __v;
  }
};

#define __ROOFLINE_FP8(Name, As)                                               \
  using __hip_fp8_##Name = __hip_fp8<As>;                                      \
  using __hip_fp8x2_##Name = __hip_fp8_vector<As, unsigned short, float2>;     \
  using __hip_fp8x4_##Name = __hip_fp8_vector<As, unsigned, float4>;
__ROOFLINE_FP8(e4m3, __HIP_E4M3)
__ROOFLINE_FP8(e5m2, __HIP_E5M2)
__ROOFLINE_FP8(e4m3_fnuz, __HIP_E4M3_FNUZ)
__ROOFLINE_FP8(e5m2_fnuz, __HIP_E5M2_FNUZ)
#undef __ROOFLINE_FP8
