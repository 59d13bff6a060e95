// What half and bfloat16 have in common.
#pragma once

#include "../hip_runtime.h"

// Bits is how it is stored, and Real what the GPU computes it in.
#define __ROOFLINE_NARROW_TYPES(One, Two, Bits, Real)                          \
  struct One {                                                                 \
    Bits __x;                                                                  \
    One() = default;                                                           \
    template <class T, class = decltype(Bits(T()))>                            \
    __host__ __device__ constexpr One(T __v) : __x(__v) {}                     \
    __host__ __device__ operator float() const { return __x; }                 \
    __host__ __device__ Real __wide() const { return __x; }                    \
  };                                                                           \
  struct __align__(4) Two {                                                    \
    One x, y;                                                                  \
  };

#define __ROOFLINE_NARROW_OPERATOR(One, Two, Op, Assign, Name)                 \
  __ROOFLINE_HOST_DEVICE One operator Op(One __a, One __b) {                   \
    return __a.__wide() Op __b.__wide();                                       \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two operator Op(Two __a, Two __b) {                   \
    return {__a.x Op __b.x, __a.y Op __b.y};                                   \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE One &operator Assign(One &__a, One __b) {             \
    return __a = __a Op __b;                                                   \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two &operator Assign(Two &__a, Two __b) {             \
    return __a = __a Op __b;                                                   \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE One Name(One __a, One __b) { return __a Op __b; }     \
  __ROOFLINE_HOST_DEVICE Two Name##2(Two __a, Two __b) { return __a Op __b; }

#define __ROOFLINE_NARROW_TEST(One, Two, Op, Name)                             \
  __ROOFLINE_HOST_DEVICE bool Name(One __a, One __b) {                         \
    return __a.__wide() Op __b.__wide();                                       \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two Name##2(Two __a, Two __b) {                       \
    return {Name(__a.x, __b.x), Name(__a.y, __b.y)};                           \
  }

#define __ROOFLINE_NARROW_UNARY(One, Two, Name, OfTwo, Value)                  \
  __ROOFLINE_DEVICE One Name(One __v) { return Value; }                        \
  __ROOFLINE_DEVICE Two OfTwo(Two __v) { return {Name(__v.x), Name(__v.y)}; }
#define __ROOFLINE_NARROW_MATH(One, Two, Name)                                 \
  __ROOFLINE_NARROW_UNARY(One, Two, h##Name, h2##Name, Name##f(__v))

#define __ROOFLINE_NARROW_EXTREMUM(One, Two, Op, Name)                         \
  __ROOFLINE_HOST_DEVICE One Name(One __a, One __b) {                          \
    return __a.__wide() Op __b.__wide() ? __a : __b;                           \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two Name##2(Two __a, Two __b) {                       \
    return {Name(__a.x, __b.x), Name(__a.y, __b.y)};                           \
  }

// Word is the type's name within those of the conversions.
#define __ROOFLINE_NARROW_FUNCTIONS(One, Two, Word)                            \
  __ROOFLINE_NARROW_OPERATOR(One, Two, +, +=, __hadd)                          \
  __ROOFLINE_NARROW_OPERATOR(One, Two, -, -=, __hsub)                          \
  __ROOFLINE_NARROW_OPERATOR(One, Two, *, *=, __hmul)                          \
  __ROOFLINE_NARROW_OPERATOR(One, Two, /, /=, __hdiv)                          \
  __ROOFLINE_NARROW_TEST(One, Two, ==, __heq)                                  \
  __ROOFLINE_NARROW_TEST(One, Two, !=, __hne)                                  \
  __ROOFLINE_NARROW_TEST(One, Two, <, __hlt)                                   \
  __ROOFLINE_NARROW_TEST(One, Two, <=, __hle)                                  \
  __ROOFLINE_NARROW_TEST(One, Two, >, __hgt)                                   \
  __ROOFLINE_NARROW_TEST(One, Two, >=, __hge)                                  \
  __ROOFLINE_NARROW_EXTREMUM(One, Two, <, __hmin)                              \
  __ROOFLINE_NARROW_EXTREMUM(One, Two, >, __hmax)                              \
  __ROOFLINE_NARROW_UNARY(One, Two, __hneg, __hneg2, -__v.__x)                 \
  __ROOFLINE_NARROW_UNARY(One, Two, __habs, __habs2, fabsf(__v))               \
  __ROOFLINE_NARROW_UNARY(One, Two, hrcp, h2rcp, 1 / __v.__wide())             \
  __ROOFLINE_NARROW_MATH(One, Two, exp)                                        \
  __ROOFLINE_NARROW_MATH(One, Two, exp2)                                       \
  __ROOFLINE_NARROW_MATH(One, Two, log)                                        \
  __ROOFLINE_NARROW_MATH(One, Two, log2)                                       \
  __ROOFLINE_NARROW_MATH(One, Two, sin)                                        \
  __ROOFLINE_NARROW_MATH(One, Two, cos)                                        \
  __ROOFLINE_NARROW_MATH(One, Two, sqrt)                                       \
  __ROOFLINE_NARROW_MATH(One, Two, rsqrt)                                      \
  __ROOFLINE_NARROW_MATH(One, Two, floor)                                      \
  __ROOFLINE_NARROW_MATH(One, Two, ceil)                                       \
  __ROOFLINE_HOST_DEVICE Two __h2div(Two __a, Two __b) { return __a / __b; }   \
  __ROOFLINE_HOST_DEVICE One __hfma(One __a, One __b, One __c) {               \
    return __a.__wide() * __b.__wide() + __c.__wide();                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two __hfma2(Two __a, Two __b, Two __c) {              \
    return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE One __float2##Word(float __v) { return __v; }         \
  __ROOFLINE_HOST_DEVICE One __float2##Word##_rn(float __v) { return __v; }    \
  __ROOFLINE_HOST_DEVICE One __double2##Word(double __v) { return __v; }       \
  __ROOFLINE_HOST_DEVICE One __int2##Word##_rn(int __v) { return __v; }        \
  __ROOFLINE_HOST_DEVICE float __##Word##2float(One __v) { return __v; }       \
  __ROOFLINE_DEVICE int __##Word##2int_rn(One __v) { return rintf(__v); }      \
  __ROOFLINE_HOST_DEVICE unsigned short __##Word##_as_ushort(One __v) {        \
    return __builtin_bit_cast(unsigned short, __v);                            \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE One __ushort_as_##Word(unsigned short __v) {          \
    return __builtin_bit_cast(One, __v);                                       \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two make_##Word##2(One __x, One __y) {                \
    return {__x, __y};                                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two __halves2##Word##2(One __x, One __y) {            \
    return {__x, __y};                                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two __##Word##2##Word##2(One __v) {                   \
    return {__v, __v};                                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two __floats2##Word##2_rn(float __x, float __y) {     \
    return {__x, __y};                                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two __float2##Word##2_rn(float __v) {                 \
    return {__v, __v};                                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Two __float22##Word##2_rn(float2 __v) {               \
    return {__v.x, __v.y};                                                     \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE float2 __##Word##22float2(Two __v) {                  \
    return {__v.x, __v.y};                                                     \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE One __low2##Word(Two __v) { return __v.x; }           \
  __ROOFLINE_HOST_DEVICE One __high2##Word(Two __v) { return __v.y; }          \
  __ROOFLINE_HOST_DEVICE float __low2float(Two __v) { return __v.x; }          \
  __ROOFLINE_HOST_DEVICE float __high2float(Two __v) { return __v.y; }
