// Valid CUDA that clang rejects. `roofline analyze` includes this first; it is
// for analysis, since what it adds need not behave as nvcc's versions do.
#pragma once

#include "include/builtin/cache_hints.h"

// nvcc includes these by itself.
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>

// Without these, CUTLASS and others compile their tensor-core code away.
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif

// nvcc's atomic builtins. Order and scope do not change which bytes move.
#ifndef __nv_atomic_load_n
#define __nv_atomic_load_n(P, ...) __atomic_load_n(P, __ATOMIC_RELAXED)
#define __nv_atomic_store_n(P, V, ...) __atomic_store_n(P, V, __ATOMIC_RELAXED)
#define __nv_atomic_fetch_add(P, V, ...)                                       \
  __atomic_fetch_add(P, V, __ATOMIC_RELAXED)
#endif

// Clang declares these for the device, and does not define them.
#ifdef __CUDA_ARCH__
static __device__ inline double nan(const char *) { return __builtin_nan(""); }
static __device__ inline float nanf(const char *) { return __builtin_nanf(""); }
#endif

// Clang would leave a managed variable on the host alone.
#undef __managed__
#define __managed__ __device__

// These are templates, so that any other declaration is a better match.
#define __ROOFLINE_EXTREME(Name, Test)                                         \
  template <class A, class B, class R = typename std::common_type<A, B>::type, \
            class = typename std::enable_if<std::is_arithmetic<R>::value ||    \
                                            std::is_enum<R>::value>::type>     \
  __host__ inline R Name(A __a, B __b) {                                       \
    return R(__a) Test R(__b) ? R(__a) : R(__b);                               \
  }
__ROOFLINE_EXTREME(min, <)
__ROOFLINE_EXTREME(max, >)
#undef __ROOFLINE_EXTREME
