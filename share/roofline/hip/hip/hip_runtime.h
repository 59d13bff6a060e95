// A small stand-in for ROCm's headers, so that HIP can be analysed on a machine
// that has none. It declares; nothing links to it.
//
//   clang++ -x hip -nogpuinc -nogpulib -isystem DIR -include hip/hip_runtime.h
#ifndef __ROOFLINE_HIP_RUNTIME
#define __ROOFLINE_HIP_RUNTIME

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

#include "../../include/builtin/atomics.h"
#include "../../include/builtin/device_libc.h"
#include "../../include/builtin/device_math.h"
#include "../../include/builtin/integer_intrinsics.h"
#include "../../include/builtin/launch.h"
#include "detail/runtime_names.h"
#include "detail/vector_operators.h"
#include "detail/waves.h"

typedef unsigned char uchar;

#undef __launch_bounds__
#define __launch_bounds__(Threads, ...)                                        \
  __attribute__((amdgpu_flat_work_group_size(1, Threads)))

__ROOFLINE_DEVICE double nan(const char *) { return __builtin_nan(""); }
__ROOFLINE_DEVICE float nanf(const char *) { return __builtin_nanf(""); }

extern "C" hipError_t __hipPushCallConfiguration(dim3 gridDim, dim3 blockDim,
                                                 size_t sharedMem = 0,
                                                 hipStream_t stream = nullptr);
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(Variable) Variable
#define HIP_DYNAMIC_SHARED(Type, Name) extern __shared__ Type Name[];
// The first step expands HIP_KERNEL_NAME, and the parentheses keep its commas.
#define hipLaunchKernelGGL(Kernel, ...) __ROOFLINE_LAUNCH((Kernel), __VA_ARGS__)
#define __ROOFLINE_LAUNCH(Kernel, Grid, Block, Shared, Stream, ...)            \
  Kernel<<<Grid, Block, Shared, Stream>>>(__VA_ARGS__)

// HIP code relies on getting these unasked; see cuda_runtime.h for their place.
#include <algorithm>
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#endif

// A source may ask for this after the first, forced inclusion.
#if defined(HIP_TEMPLATE_KERNEL_LAUNCH) && defined(hipLaunchKernelGGL)
#undef hipLaunchKernelGGL
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipLaunchKernelGGL(Kernel, dim3, dim3, unsigned, hipStream_t,
                        Arguments...);
#endif
