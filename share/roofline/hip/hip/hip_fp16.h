// Half precision, as the compiler's own type, so that its arithmetic is
// counted.
#pragma once

#include "detail/narrow_floats.h"

__ROOFLINE_NARROW_TYPES(__half, __half2, _Float16, _Float16)
__ROOFLINE_NARROW_FUNCTIONS(__half, __half2, half)
using half = __half;
using half2 = __half2;
