// Complex numbers, by the textbook's formulas.
#pragma once

#include "hip_runtime.h"

#define __ROOFLINE_COMPLEX(Type, Real, F)                                      \
  using Type = Real##2;                                                        \
  __ROOFLINE_HOST_DEVICE Type make_##Type(Real __x, Real __y) {                \
    return {__x, __y};                                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Real hipCreal##F(Type __z) { return __z.x; }          \
  __ROOFLINE_HOST_DEVICE Real hipCimag##F(Type __z) { return __z.y; }          \
  __ROOFLINE_HOST_DEVICE Type hipConj##F(Type __z) { return {__z.x, -__z.y}; } \
  __ROOFLINE_HOST_DEVICE Real hipCsqabs##F(Type __z) {                         \
    return __z.x * __z.x + __z.y * __z.y;                                      \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Real hipCabs##F(Type __z) {                           \
    return sqrt##F(hipCsqabs##F(__z));                                         \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Type hipCadd##F(Type __a, Type __b) {                 \
    return {__a.x + __b.x, __a.y + __b.y};                                     \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Type hipCsub##F(Type __a, Type __b) {                 \
    return {__a.x - __b.x, __a.y - __b.y};                                     \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Type hipCmul##F(Type __a, Type __b) {                 \
    return {__a.x * __b.x - __a.y * __b.y, __a.y * __b.x + __a.x * __b.y};     \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Type hipCfma##F(Type __a, Type __b, Type __c) {       \
    return {__c.x + __a.x * __b.x - __a.y * __b.y,                             \
            __c.y + __a.y * __b.x + __a.x * __b.y};                            \
  }                                                                            \
  __ROOFLINE_HOST_DEVICE Type hipCdiv##F(Type __a, Type __b) {                 \
    Type __top = hipCmul##F(__a, hipConj##F(__b));                             \
    Real __bottom = hipCsqabs##F(__b);                                         \
    return {__top.x / __bottom, __top.y / __bottom};                           \
  }
__ROOFLINE_COMPLEX(hipFloatComplex, float, f)
__ROOFLINE_COMPLEX(hipDoubleComplex, double, )
#undef __ROOFLINE_COMPLEX

using hipComplex = hipFloatComplex;
__ROOFLINE_HOST_DEVICE hipComplex make_hipComplex(float __x, float __y) {
  return {__x, __y};
}
__ROOFLINE_HOST_DEVICE hipFloatComplex
hipComplexDoubleToFloat(hipDoubleComplex __z) {
  return {float(__z.x), float(__z.y)};
}
__ROOFLINE_HOST_DEVICE hipDoubleComplex
hipComplexFloatToDouble(hipFloatComplex __z) {
  return {__z.x, __z.y};
}
