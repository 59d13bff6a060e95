// float4 and its relatives, their make_ functions, and dim3.
#pragma once

#include "qualifiers.h"

// Two and four lanes are aligned to their size, up to 16 bytes; three are not.
#define __ROOFLINE_VECTORS(Name, T)                                            \
  struct Name##1 { T x; };                                                     \
  struct __align__(2 * sizeof(T)) Name##2 { T x, y; };                         \
  struct Name##3 { T x, y, z; };                                               \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Name##4 {               \
    T x, y, z, w;                                                              \
  };                                                                           \
  __ROOFLINE_HOST_DEVICE Name##1 make_##Name##1(T x) { return {x}; }           \
  __ROOFLINE_HOST_DEVICE Name##2 make_##Name##2(T x, T y) { return {x, y}; }   \
  __ROOFLINE_HOST_DEVICE Name##3 make_##Name##3(T x, T y, T z) {               \
    return {x, y, z};                                                          \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Name##4 make_##Name##4(T x, T y, T z, T w) {          \
    return {x, y, z, w};                                                       \
  }

__ROOFLINE_VECTORS(char, signed char)
__ROOFLINE_VECTORS(uchar, unsigned char)
__ROOFLINE_VECTORS(short, short)
__ROOFLINE_VECTORS(ushort, unsigned short)
__ROOFLINE_VECTORS(int, int)
__ROOFLINE_VECTORS(uint, unsigned)
__ROOFLINE_VECTORS(long, long)
__ROOFLINE_VECTORS(ulong, unsigned long)
__ROOFLINE_VECTORS(longlong, long long)
__ROOFLINE_VECTORS(ulonglong, unsigned long long)
__ROOFLINE_VECTORS(float, float)
__ROOFLINE_VECTORS(double, double)
#undef __ROOFLINE_VECTORS

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned X = 1, unsigned Y = 1,
                                     unsigned Z = 1)
      : x(X), y(Y), z(Z) {}
  __host__ __device__ constexpr dim3(uint3 V) : x(V.x), y(V.y), z(V.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
