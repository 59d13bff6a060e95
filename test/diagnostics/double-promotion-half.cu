// REQUIRES: cuda
// RUN: roofline analyze %s | grep -v narrow-loads | FileCheck %s --implicit-check-not=warning:
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: half.cu:[[@LINE+1]]:{{[0-9]+}}: warning: '0.1' makes this float expression double
__global__ void assigned(__half *y, const float *x) { y[I] = x[I] * 0.1 + 0.2; }
// CHECK: half.cu:[[@LINE+1]]:{{[0-9]+}}: warning: '0.3' makes this float expression double
__global__ void constructed(__nv_bfloat16 *y, const float *x) { y[I] = __nv_bfloat16(x[I] * 0.3); }
__global__ void constant(__half *y) { y[I] = y[I] * __half(0.1); }
