// A small stand-in for the CUDA toolkit's headers, so that kernels can be
// analysed on a machine that has no toolkit. It declares; nothing links to it.
//
//   clang++ -x cuda -nocudainc -nocudalib -isystem DIR -include cuda_runtime.h
//
// Also pass a --cuda-feature, as `roofline flags` does: with no toolkit clang
// selects PTX 4.2, and its back end then aborts on any recent GPU.
#pragma once

#include "builtin/atomics.h"
#include "builtin/builtin_variables.h"
#include "builtin/device_libc.h"
#include "builtin/device_math.h"
#include "builtin/integer_intrinsics.h"
#include "builtin/launch.h"
#include "builtin/memory_intrinsics.h"
#include "builtin/qualifiers.h"
#include "builtin/runtime_api.h"
#include "builtin/vector_types.h"
#include "builtin/warp_intrinsics.h"

// CUDA code relies on getting these unasked. They come last because a constexpr
// library function becomes __host__ __device__, and then clashes, unless its
// __device__ overload has already been declared.
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
