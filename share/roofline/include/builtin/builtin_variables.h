// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "vector_types.h"

#include <__clang_cuda_builtin_vars.h>

// Clang declares these conversions and leaves their definition to the toolkit.
#define __ROOFLINE_CONVERSIONS(Type)                                           \
  __device__ inline Type::operator dim3() const { return {x, y, z}; }          \
  __device__ inline Type::operator uint3() const { return {x, y, z}; }

__ROOFLINE_CONVERSIONS(__cuda_builtin_threadIdx_t)
__ROOFLINE_CONVERSIONS(__cuda_builtin_blockIdx_t)
__ROOFLINE_CONVERSIONS(__cuda_builtin_blockDim_t)
__ROOFLINE_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef __ROOFLINE_CONVERSIONS
