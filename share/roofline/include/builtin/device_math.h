// Floating-point functions, lowered to the same libdevice calls as with a
// toolkit so that both give the same counts.
#pragma once

#include "integer_intrinsics.h"
#include "qualifiers.h"

// Each defines the double function, its f-suffixed twin and the float overload.
#define __ROOFLINE_CUDA_UNARY(Name)                                            \
  __ROOFLINE_LIBDEVICE_1(double, Name, Name, double)                           \
  __ROOFLINE_LIBDEVICE_1(float, Name##f, Name##f, float)                       \
  __ROOFLINE_LIBDEVICE_1(float, Name, Name##f, float)
#define __ROOFLINE_UNARY(Name)                                                 \
  __ROOFLINE_CUDA_UNARY(Name)                                                  \
  namespace std {                                                              \
  using ::Name;                                                                \
  }
#define __ROOFLINE_BINARY(Name, Float, Double)                                 \
  __ROOFLINE_LIBDEVICE_2(double, Name, Name, double, Double)                   \
  __ROOFLINE_LIBDEVICE_2(float, Name##f, Name##f, float, Float)                \
  __ROOFLINE_LIBDEVICE_2(float, Name, Name##f, float, Float)                   \
  namespace std {                                                              \
  using ::Name;                                                                \
  }

__ROOFLINE_UNARY(sqrt)
__ROOFLINE_UNARY(cbrt)
__ROOFLINE_UNARY(exp)
__ROOFLINE_UNARY(exp2)
__ROOFLINE_UNARY(expm1)
__ROOFLINE_UNARY(log)
__ROOFLINE_UNARY(log2)
__ROOFLINE_UNARY(log10)
__ROOFLINE_UNARY(log1p)
__ROOFLINE_UNARY(sin)
__ROOFLINE_UNARY(cos)
__ROOFLINE_UNARY(tan)
__ROOFLINE_UNARY(asin)
__ROOFLINE_UNARY(acos)
__ROOFLINE_UNARY(atan)
__ROOFLINE_UNARY(sinh)
__ROOFLINE_UNARY(cosh)
__ROOFLINE_UNARY(tanh)
__ROOFLINE_UNARY(asinh)
__ROOFLINE_UNARY(acosh)
__ROOFLINE_UNARY(atanh)
__ROOFLINE_UNARY(erf)
__ROOFLINE_UNARY(erfc)
__ROOFLINE_UNARY(lgamma)
__ROOFLINE_UNARY(tgamma)
__ROOFLINE_UNARY(fabs)
__ROOFLINE_UNARY(floor)
__ROOFLINE_UNARY(ceil)
__ROOFLINE_UNARY(trunc)
__ROOFLINE_UNARY(round)
__ROOFLINE_UNARY(rint)
__ROOFLINE_UNARY(nearbyint)
__ROOFLINE_CUDA_UNARY(rsqrt)
__ROOFLINE_CUDA_UNARY(rcbrt)
__ROOFLINE_CUDA_UNARY(exp10)
__ROOFLINE_CUDA_UNARY(sinpi)
__ROOFLINE_CUDA_UNARY(cospi)
__ROOFLINE_CUDA_UNARY(erfinv)
__ROOFLINE_CUDA_UNARY(normcdf)
__ROOFLINE_BINARY(pow, float, double)
__ROOFLINE_BINARY(atan2, float, double)
__ROOFLINE_BINARY(hypot, float, double)
__ROOFLINE_BINARY(fmod, float, double)
__ROOFLINE_BINARY(remainder, float, double)
__ROOFLINE_BINARY(fmin, float, double)
__ROOFLINE_BINARY(fmax, float, double)
__ROOFLINE_BINARY(fdim, float, double)
__ROOFLINE_BINARY(copysign, float, double)
__ROOFLINE_BINARY(ldexp, int, int)
__ROOFLINE_BINARY(frexp, int *, int *)
__ROOFLINE_BINARY(modf, float *, double *)
#undef __ROOFLINE_BINARY
#undef __ROOFLINE_UNARY
#undef __ROOFLINE_CUDA_UNARY

__ROOFLINE_LIBDEVICE_3(double, fma, fma, double, double, double)
__ROOFLINE_LIBDEVICE_3(float, fma, fmaf, float, float, float)
__ROOFLINE_LIBDEVICE_3(float, fmaf, fmaf, float, float, float)
__ROOFLINE_LIBDEVICE_2(double, pow, powi, double, int)
__ROOFLINE_LIBDEVICE_2(float, pow, powif, float, int)
__ROOFLINE_LIBDEVICE_1(double, abs, fabs, double)
__ROOFLINE_LIBDEVICE_1(float, abs, fabsf, float)
__ROOFLINE_LIBDEVICE_3(void, sincos, sincos, double, double *, double *)
__ROOFLINE_LIBDEVICE_3(void, sincosf, sincosf, float, float *, float *)
namespace std {
using ::abs;
using ::fma;
using ::pow;
} // namespace std

#define __ROOFLINE_EXTREMUM(Name, Result, A, B, Callee, Compare)               \
  __ROOFLINE_DEVICE Result Name(A __a, B __b) {                                \
    return Callee(Result(__a), Result(__b));                                   \
  }                                                                            \
  static inline Result Name(A __a, B __b) {                                    \
    return __a Compare __b ? __a : __b;                                        \
  }
#define __ROOFLINE_EXTREMA(Name, Compare)                                      \
  __ROOFLINE_EXTREMUM(Name, float, float, float, f##Name, Compare)             \
  __ROOFLINE_EXTREMUM(Name, double, float, double, f##Name, Compare)           \
  __ROOFLINE_EXTREMUM(Name, double, double, float, f##Name, Compare)           \
  __ROOFLINE_EXTREMUM(Name, double, double, double, f##Name, Compare)

__ROOFLINE_EXTREMA(min, <)
__ROOFLINE_EXTREMA(max, >)
#undef __ROOFLINE_EXTREMA
#undef __ROOFLINE_EXTREMUM

__ROOFLINE_LIBDEVICE_1(float, __expf, fast_expf, float)
__ROOFLINE_LIBDEVICE_1(float, __exp10f, fast_exp10f, float)
__ROOFLINE_LIBDEVICE_1(float, __logf, fast_logf, float)
__ROOFLINE_LIBDEVICE_1(float, __log2f, fast_log2f, float)
__ROOFLINE_LIBDEVICE_1(float, __log10f, fast_log10f, float)
__ROOFLINE_LIBDEVICE_1(float, __sinf, fast_sinf, float)
__ROOFLINE_LIBDEVICE_1(float, __cosf, fast_cosf, float)
__ROOFLINE_LIBDEVICE_1(float, __tanf, fast_tanf, float)
__ROOFLINE_LIBDEVICE_2(float, __powf, fast_powf, float, float)
__ROOFLINE_LIBDEVICE_2(float, __fdividef, fast_fdividef, float, float)
__ROOFLINE_LIBDEVICE_3(void, __sincosf, fast_sincosf, float, float *, float *)
__ROOFLINE_LIBDEVICE_1(float, __saturatef, saturatef, float)
__ROOFLINE_LIBDEVICE_1(float, __frsqrt_rn, frsqrt_rn, float)
__ROOFLINE_DEVICE float fdividef(float __a, float __b) { return __a / __b; }

#define __ROOFLINE_ROUNDED(Mode)                                               \
  __ROOFLINE_LIBDEVICE_2(float, __fadd_##Mode, fadd_##Mode, float, float)      \
  __ROOFLINE_LIBDEVICE_2(float, __fsub_##Mode, fsub_##Mode, float, float)      \
  __ROOFLINE_LIBDEVICE_2(float, __fmul_##Mode, fmul_##Mode, float, float)      \
  __ROOFLINE_LIBDEVICE_2(float, __fdiv_##Mode, fdiv_##Mode, float, float)      \
  __ROOFLINE_LIBDEVICE_1(float, __frcp_##Mode, frcp_##Mode, float)             \
  __ROOFLINE_LIBDEVICE_1(float, __fsqrt_##Mode, fsqrt_##Mode, float)           \
  __ROOFLINE_LIBDEVICE_2(double, __dadd_##Mode, dadd_##Mode, double, double)   \
  __ROOFLINE_LIBDEVICE_2(double, __dsub_##Mode, dsub_##Mode, double, double)   \
  __ROOFLINE_LIBDEVICE_2(double, __dmul_##Mode, dmul_##Mode, double, double)   \
  __ROOFLINE_LIBDEVICE_2(double, __ddiv_##Mode, ddiv_##Mode, double, double)   \
  __ROOFLINE_LIBDEVICE_1(double, __drcp_##Mode, drcp_##Mode, double)           \
  __ROOFLINE_LIBDEVICE_1(double, __dsqrt_##Mode, dsqrt_##Mode, double)         \
  __ROOFLINE_LIBDEVICE_3(float, __fmaf_##Mode, fmaf_##Mode, float, float,      \
                         float)                                                \
  __ROOFLINE_LIBDEVICE_3(double, __fma_##Mode, fma_##Mode, double, double,     \
                         double)                                               \
  __ROOFLINE_LIBDEVICE_1(int, __float2int_##Mode, float2int_##Mode, float)     \
  __ROOFLINE_LIBDEVICE_1(unsigned, __float2uint_##Mode, float2uint_##Mode,     \
                         float)                                                \
  __ROOFLINE_LIBDEVICE_1(float, __int2float_##Mode, int2float_##Mode, int)     \
  __ROOFLINE_LIBDEVICE_1(float, __uint2float_##Mode, uint2float_##Mode,        \
                         unsigned)                                             \
  __ROOFLINE_LIBDEVICE_1(long long, __float2ll_##Mode, float2ll_##Mode, float) \
  __ROOFLINE_LIBDEVICE_1(unsigned long long, __float2ull_##Mode,               \
                         float2ull_##Mode, float)                              \
  __ROOFLINE_LIBDEVICE_1(float, __ll2float_##Mode, ll2float_##Mode, long long) \
  __ROOFLINE_LIBDEVICE_1(float, __ull2float_##Mode, ull2float_##Mode,          \
                         unsigned long long)                                   \
  __ROOFLINE_LIBDEVICE_1(unsigned, __double2uint_##Mode, double2uint_##Mode,   \
                         double)                                               \
  __ROOFLINE_LIBDEVICE_1(long long, __double2ll_##Mode, double2ll_##Mode,      \
                         double)                                               \
  __ROOFLINE_LIBDEVICE_1(unsigned long long, __double2ull_##Mode,              \
                         double2ull_##Mode, double)                            \
  __ROOFLINE_LIBDEVICE_1(double, __ll2double_##Mode, ll2double_##Mode,         \
                         long long)                                            \
  __ROOFLINE_LIBDEVICE_1(double, __ull2double_##Mode, ull2double_##Mode,       \
                         unsigned long long)                                   \
  __ROOFLINE_LIBDEVICE_1(int, __double2int_##Mode, double2int_##Mode, double)  \
  __ROOFLINE_LIBDEVICE_1(float, __double2float_##Mode, double2float_##Mode,    \
                         double)

__ROOFLINE_ROUNDED(rn)
__ROOFLINE_ROUNDED(rz)
__ROOFLINE_ROUNDED(ru)
__ROOFLINE_ROUNDED(rd)
#undef __ROOFLINE_ROUNDED

__ROOFLINE_LIBDEVICE_1(int, __float_as_int, float_as_int, float)
__ROOFLINE_LIBDEVICE_1(unsigned, __float_as_uint, float_as_uint, float)
__ROOFLINE_LIBDEVICE_1(float, __int_as_float, int_as_float, int)
__ROOFLINE_LIBDEVICE_1(float, __uint_as_float, uint_as_float, unsigned)
__ROOFLINE_LIBDEVICE_1(long long, __double_as_longlong, double_as_longlong,
                       double)
__ROOFLINE_LIBDEVICE_1(double, __longlong_as_double, longlong_as_double,
                       long long)
__ROOFLINE_LIBDEVICE_1(double, __int2double_rn, int2double_rn, int)
__ROOFLINE_LIBDEVICE_1(double, __uint2double_rn, uint2double_rn, unsigned)
__ROOFLINE_LIBDEVICE_1(int, __double2hiint, double2hiint, double)
__ROOFLINE_LIBDEVICE_1(int, __double2loint, double2loint, double)
__ROOFLINE_LIBDEVICE_2(double, __hiloint2double, hiloint2double, int, int)
