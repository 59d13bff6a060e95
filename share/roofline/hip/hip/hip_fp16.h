// Half precision, as the compiler's own type, so that its arithmetic is
// counted.
#pragma once

#include "detail/narrow_floats.h"

__ROOFLINE_NARROW_TYPES(__half, __half2, _Float16, _Float16)
__ROOFLINE_NARROW_FUNCTIONS(__half, __half2, half)
using half = __half;
using half2 = __half2;

__ROOFLINE_DEVICE half atomicAdd(half *__p, half __v) {
  return __atomic_fetch_add(&__p->__x, __v.__x, __ATOMIC_RELAXED);
}
__ROOFLINE_DEVICE half2 atomicAdd(half2 *__p, half2 __v) {
  return {atomicAdd(&__p->x, __v.x), atomicAdd(&__p->y, __v.y)};
}
