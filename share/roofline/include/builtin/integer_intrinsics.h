// Integer min, max and abs, bit counting and partial multiplies.
#pragma once

#include "qualifiers.h"

// Host code may call min and max too, and mixed signs compare as unsigned.
#define __ROOFLINE_MIXED_SIGNS(Name, T)                                        \
  __ROOFLINE_HOST_DEVICE unsigned T Name(T __a, unsigned T __b) {              \
    return Name((unsigned T)__a, __b);                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE unsigned T Name(unsigned T __a, T __b) {              \
    return Name(__a, (unsigned T)__b);                                         \
  }
#define __ROOFLINE_EXTREMUM(Name, T, Callee, Compare)                          \
  __ROOFLINE_DEVICE T Name(T __a, T __b) { return Callee(__a, __b); }          \
  static inline T Name(T __a, T __b) { return __a Compare __b ? __a : __b; }
#define __ROOFLINE_EXTREMA(Name, Compare)                                      \
  extern "C" __device__ int __nv_##Name(int, int);                             \
  __ROOFLINE_LIBDEVICE_2(unsigned, u##Name, u##Name, unsigned, unsigned)       \
  __ROOFLINE_LIBDEVICE_2(long long, ll##Name, ll##Name, long long, long long)  \
  __ROOFLINE_LIBDEVICE_2(unsigned long long, ull##Name, ull##Name,             \
                         unsigned long long, unsigned long long)               \
  __ROOFLINE_EXTREMUM(Name, int, __nv_##Name, Compare)                         \
  __ROOFLINE_EXTREMUM(Name, unsigned, u##Name, Compare)                        \
  __ROOFLINE_EXTREMUM(Name, long, ll##Name, Compare)                           \
  __ROOFLINE_EXTREMUM(Name, unsigned long, ull##Name, Compare)                 \
  __ROOFLINE_EXTREMUM(Name, long long, ll##Name, Compare)                      \
  __ROOFLINE_EXTREMUM(Name, unsigned long long, ull##Name, Compare)            \
  __ROOFLINE_MIXED_SIGNS(Name, int)                                            \
  __ROOFLINE_MIXED_SIGNS(Name, long)                                           \
  __ROOFLINE_MIXED_SIGNS(Name, long long)

__ROOFLINE_EXTREMA(min, <)
__ROOFLINE_EXTREMA(max, >)
#undef __ROOFLINE_EXTREMA
#undef __ROOFLINE_EXTREMUM
#undef __ROOFLINE_MIXED_SIGNS

__ROOFLINE_LIBDEVICE_1(int, abs, abs, int)
__ROOFLINE_LIBDEVICE_1(long long, abs, llabs, long long)
__ROOFLINE_LIBDEVICE_1(long long, llabs, llabs, long long)
__ROOFLINE_DEVICE long abs(long __a) { return llabs(__a); }
__ROOFLINE_DEVICE long labs(long __a) { return llabs(__a); }

__ROOFLINE_LIBDEVICE_1(int, __popc, popc, unsigned)
__ROOFLINE_LIBDEVICE_1(int, __popcll, popcll, unsigned long long)
__ROOFLINE_LIBDEVICE_1(int, __clz, clz, int)
__ROOFLINE_LIBDEVICE_1(int, __clzll, clzll, long long)
__ROOFLINE_LIBDEVICE_1(int, __ffs, ffs, int)
__ROOFLINE_LIBDEVICE_1(int, __ffsll, ffsll, long long)
__ROOFLINE_LIBDEVICE_1(unsigned, __brev, brev, unsigned)
__ROOFLINE_LIBDEVICE_2(int, __mul24, mul24, int, int)
__ROOFLINE_LIBDEVICE_2(unsigned, __umul24, umul24, unsigned, unsigned)
__ROOFLINE_LIBDEVICE_2(int, __mulhi, mulhi, int, int)
__ROOFLINE_LIBDEVICE_2(unsigned, __umulhi, umulhi, unsigned, unsigned)
__ROOFLINE_LIBDEVICE_3(unsigned, __byte_perm, byte_perm, unsigned, unsigned,
                       unsigned)
