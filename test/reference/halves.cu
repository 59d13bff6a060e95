// The reference executor counts half, bfloat and fp8 code as worked out by
// hand, however the headers spell it for an architecture.
//
// REQUIRES: cuda
// clang-format off
// RUN: sed -n 's|^// LAUNCH: ||p' %s | paste -sd, | sed 's/.*/[&]/' > %t.json
// RUN: %clang %cuda --cuda-gpu-arch=sm_80 --cuda-device-only --cuda-feature=+ptx85 -nocudalib -w -S -emit-llvm -O0 -g -fno-discard-value-names %s -o %t.ll
// RUN: roofline-reference %t.ll %t.json | FileCheck %s
// RUN: %clang %cuda --cuda-gpu-arch=sm_90a --cuda-device-only --cuda-feature=+ptx85 -nocudalib -w -S -emit-llvm -O0 -g -fno-discard-value-names %s -o %t.ll
// RUN: roofline-reference %t.ll %t.json | FileCheck %s

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

// Add, subtract, multiply and fma make 5 for each lane, so 15 for each type.
// LAUNCH: {"kernel": "arithmetic", "grid": [1], "block": [1]}
// CHECK: {"flops":{"bf16":15,"fp16":15,"fp32":0,"fp64":0},{{.*}}"kernel":"arithmetic","requested_bytes":{"read":12,"write":12}
template <class T> __device__ T single(T x) { return __hmax(-x, __hfma(x + x, x - x, x * x)); }
template <class T> __device__ T paired(T x) { return __hmin2(-x, __hfma2(x + x, x - x, x * x)); }
__global__ void arithmetic(half *h, half2 *h2, nv_bfloat16 *b, nv_bfloat162 *b2) {
  *h = single(*h);
  *h2 = paired(*h2);
  *b = single(*b);
  *b2 = paired(*b2);
}

// Conversions are free and keep the value: 3 * 2 + 1 bytes are written.
// LAUNCH: {"kernel": "values", "grid": [1], "block": [1], "args": {"x": 3}}
// CHECK: {"flops":{"bf16":1,"fp16":2,"fp32":0,"fp64":0},{{.*}}"kernel":"values","requested_bytes":{"read":0,"write":7}
__global__ void values(char *out, float x) {
  half2 pair = __floats2half2_rn(0, float(__nv_fp8_e4m3(x))) * __float2half2_rn(2);
  memset(out, 0, float(__float2bfloat16(__high2float(pair)) + __float2bfloat16(1)));
}

// Each of 5 threads adds 1 + 2 lanes in 2 + 4 bytes.
// LAUNCH: {"kernel": "atomics", "grid": [1], "block": [5]}
// CHECK: {"flops":{"fp16":15,"fp32":0,"fp64":0},{{.*}}"kernel":"atomics","requested_bytes":{"read":30,"write":30},{{.*}}"unique_bytes":{"read":6,"write":6}}
__global__ void atomics(half *h, half2 *h2, float x) {
  atomicAdd(h, __float2half(x));
  atomicAdd(h2, __float2half2_rn(x));
}
