// Outside its matrix cores, CDNA computes bfloat16 as float.
#pragma once

#include "detail/narrow_floats.h"

__ROOFLINE_NARROW_TYPES(__hip_bfloat16, __hip_bfloat162, __bf16, float)
__ROOFLINE_NARROW_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16)
