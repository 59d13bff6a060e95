// The reference executor counts wmma as worked out by hand.
//
// REQUIRES: cuda
// clang-format off
// RUN: %clang %cuda --cuda-gpu-arch=sm_80 --cuda-device-only --cuda-feature=+ptx85 -nocudalib -w -S -emit-llvm -O0 -g -fno-discard-value-names %s -o %t.ll
// RUN: sed -n 's|^// LAUNCH: ||p' %s | paste -sd, | sed 's/.*/[&]/' > %t.json
// RUN: roofline-reference %t.ll %t.json | FileCheck %s

#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

template <int M, int N, int K, class Factor, class Element, class Sum>
__device__ void multiply(const Element *a, const Element *b, Sum *c, int stride) {
  fragment<matrix_a, M, N, K, Factor, row_major> left;
  fragment<matrix_b, M, N, K, Factor, col_major> right;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(left, a, stride);
  load_matrix_sync(right, b, stride);
  load_matrix_sync(sum, c, 32, mem_row_major);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 32, mem_col_major);
}

// Each of 2 warps does 2 * 32 * 8 * 16 FLOPs, reads 1024 + 256 + 512 bytes and writes 512.
// With a stride of 8, A's 32 lines of 16 cover 264 halves and B's 8 lines cover 72.
// LAUNCH: {"kernel": "halves", "grid": [1], "block": [16, 4], "args": {"stride": 8}}
// CHECK: {"flops":{"fp32":0,"fp64":0,"tensor_fp16":16384},{{.*}}"kernel":"halves","requested_bytes":{"read":3584,"write":1024},{{.*}}"unique_bytes":{"read":1184,"write":512}}
__global__ void halves(const half *a, const half *b, half *c, int stride) { multiply<32, 8, 16, half>(a, b, c, stride); }

// A is in shared memory: 512 + 512 + 128 + 256 bytes. B is 512 + 512 + 512 + 256 bytes, and C is
// 1024 + 1024 + 1024 + 512.
// LAUNCH: {"kernel": "others", "grid": [1], "block": [32]}
// CHECK: {"flops":{"fp32":0,"fp64":0,"tensor_bf16":8192,"tensor_fp64":512,"tensor_int8":8192,"tensor_tf32":4096},{{.*}}"kernel":"others","requested_bytes":{"read":5376,"write":3584},"shared_bytes":{"read":1408,"write":0}
__global__ void others(const void *b, void *c) {
  __shared__ __align__(32) double a[256];
  multiply<16, 16, 16, nv_bfloat16>((nv_bfloat16 *)a, (const nv_bfloat16 *)b, (float *)c, 32);
  multiply<16, 16, 8, precision::tf32>((float *)a, (const float *)b, (float *)c, 32);
  multiply<8, 32, 16, signed char>((signed char *)a, (const signed char *)b, (int *)c, 32);
  multiply<8, 8, 4, double>(a, (const double *)b, (double *)c, 32);
}
