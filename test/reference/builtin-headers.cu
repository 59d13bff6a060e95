// The built-in headers compile beside the standard library, in both passes,
// whether or not clang finds a toolkit.
//
// clang-format off
// RUN: %clang %builtin --cuda-host-only -Wall -Werror -Wno-unknown-cuda-version -S -emit-llvm %s -o %t.ll
// RUN: %clang %builtin --cuda-host-only --cuda-path=%t.none -std=c++20 -S -emit-llvm %s -o %t.ll
// RUN: %clang %builtin --cuda-device-only -S -emit-llvm %s -o - | FileCheck %s
// RUN: %clang %builtin --cuda-device-only --cuda-path=%t.none -std=c++20 -S -emit-llvm %s -o - | FileCheck %s
// clang-format on

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <device_launch_parameters.h>
#include <iostream>
#include <math.h>
#include <memory>
#include <vector>

static_assert(alignof(char4) == 4 && alignof(float2) == 8);
static_assert(alignof(float3) == 4 && alignof(float4) == 16);
static_assert(alignof(double2) == 16 && sizeof(double4) == 32);

__constant__ float Table[4];

// CHECK-LABEL: define {{.*}} @math(
// CHECK: @__nv_sqrtf(
// CHECK: @__nv_expf(
// CHECK: @__nv_fast_expf(
// CHECK: @__nv_log(
// CHECK: @__nv_fmaf(
// CHECK: @__nv_umin(
extern "C" __global__ void __launch_bounds__(256, 2) math(float *X, int N) {
  X[0] = sqrtf(X[0]) + std::exp(X[1]) + __expf(X[2]) + log(double(X[3]));
  X[min(threadIdx.x, N)] = fmaf(X[4], Table[0], std::abs(X[5]));
  X[6] = pow(X[6], 2) + pow(X[7], 0.5) + sqrt(N) + max(X[8], 0.0) + abs(N);
  X[9] = isnan(X[9]) || std::isinf(X[9]) ? std::min(X[0], X[1]) : INFINITY;
}

// CHECK-LABEL: define {{.*}} @cooperate(
// CHECK: @llvm.nvvm.shfl.sync.down.f32(
// CHECK: atomicrmw fadd
// CHECK: @llvm.nvvm.vote.ballot.sync(
// CHECK: cmpxchg
extern "C" __global__ void cooperate(float *X, double *D, int *I) {
  __shared__ __align__(16) float Tile[32];
  dim3 Thread = threadIdx;
  assert(Thread.x < warpSize);
  memcpy(Tile, X, sizeof(Tile));
  __syncthreads();
  atomicAdd(X, __shfl_down_sync(~0u, __ldg(X + 1), 1));
  atomicCAS(I, __popc(__ballot_sync(__activemask(), I[1])), 1);
  __syncwarp();
  __threadfence();
  *D = __shfl_xor_sync(~0u, *D, 1) + __shfl_sync(~0u, Thread.y, 0);
  printf("%d\n", __syncthreads_count(I[2]));
}

__device__ __noinline__ float4 splat(float V) {
  return make_float4(V, V, V, V);
}

int main() {
  using namespace std;
  vector<float> Host(4, sqrt(2.0f));
  float *X;
  int N = max(1, min(abs(-4), 8));
  cudaMalloc(&X, sizeof(Table));
  cudaMemcpyToSymbol(Table, Host.data(), sizeof(Table));
  math<<<dim3(2, 2), 32>>>(X, N);
  void *Arguments[] = {&X, &N};
  cudaLaunchKernel(math, 1, 32, Arguments);
  cudaLaunchCooperativeKernel((void *)math, 1, 32, Arguments);
  cudaLaunchConfig_t Config = {};
  cudaLaunchKernelEx(&Config, math, X, N);
  cout << cudaGetErrorString(cudaDeviceSynchronize());
}
