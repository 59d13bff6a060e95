#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

struct Span { float *x; int n; };
using Sums = float __attribute__((ext_vector_type(4)));
using Factors = _Float16 __attribute__((ext_vector_type(4)));

// COUNTS scale: fp32 == 2 * s_n, read == write == 4 * s_n, requests == 2 * s_n / 64, sectors == 8 * s_n / 64
// COUNTS scale: constant_read == 0, not occupancy["estimated"], occupancy["most_warps_per_sm"] == 32
__global__ void scale(Span s, float by) {
  if (int i = hipBlockIdx_x * blockDim.x + threadIdx.x; i < s.n) s.x[i] = by * expf(s.x[i]);
}

// Each thread doubles and adds four numbers, then adds in six rounds. One lane of a wave stores.
// COUNTS total: fp32 == 13 * threads, read == 16 * threads, write == 4 * threads / 64
__global__ void total(const float4 *x, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 four = x[i] * 2.0f;
  float sum = four.x + four.y + four.z + four.w;
  for (int by = warpSize / 2; by; by /= 2) sum += __shfl_down(sum, by);
  if (__lane_id() == 0) sums[i / warpSize] = sum;
}

// COUNTS product: tensor_fp16 == gx * k * 2 * 16 ** 3
__global__ void product(const Factors *a, Sums *c, int k) {
  Sums sums{};
  for (int i = 0; i < k; i++) sums = __builtin_amdgcn_mfma_f32_16x16x16f16(a[64 * i + threadIdx.x], a[i], sums, 0, 0, 0);
  c[blockIdx.x * 64 + threadIdx.x] = sums;
}

// COUNTS few: tensor_fp16 == gx * 2 * 16 ** 3; accuracy == "AEE"
__global__ void few(const Factors *a, Sums *c) {
  if (threadIdx.x < 16) c[threadIdx.x] = __builtin_amdgcn_mfma_f32_16x16x16f16(a[0], a[1], Sums{}, 0, 0, 0);
}

// Half of the lanes have such data, so nearly every wave has one.
// COUNTS chosen: 0.9 <= tensor_fp16 / (gx * 2 * 16 ** 3) <= 1; accuracy[0] == "A"
__global__ void chosen(const Factors *a, Sums *c) {
  Factors own = a[blockIdx.x * 64 + threadIdx.x];
  if (own[0] > 0) c[blockIdx.x * 64 + threadIdx.x] = __builtin_amdgcn_mfma_f32_16x16x16f16(own, own, Sums{}, 0, 0, 0);
}

// A wave's store passes in two halves, and its load of a column in 64 turns. 16 KiB and 4 bytes let three blocks in.
// COUNTS column: fp16 == threads, wavefronts == gx * (2 + 64), occupancy["blocks_per_sm"] == 3
__global__ void column(half *x) {
  __shared__ float tile[4097];
  auto block = cooperative_groups::this_thread_block();
  tile[block.thread_rank()] = x[threadIdx.x];
  block.sync();
  x[blockIdx.x * 64 + threadIdx.x] += half(tile[64 * threadIdx.x]);
}

// One die of an MI250X does 47.9 TFLOPS in packed instructions.
// COUNTS packed: fp32 == 2 * 4096 * threads, minimum_seconds <= fp32 / 47.8e12
__global__ void packed(float2 *x, float by) {
  float2 two = x[threadIdx.x];
  for (int i = 0; i < 2048; i++) two = two * by + 1.0f;
  x[blockIdx.x * blockDim.x + threadIdx.x] = two;
}

// COUNTS lookUp: fp32 == threads, machine.get("fp64", 0) == 0, "constant-memory" not in [each["cause"] for each in causes]
__constant__ float table[64];
__global__ void lookUp(float *x) { x[blockIdx.x * 64 + threadIdx.x] = __builtin_amdgcn_exp2f(table[threadIdx.x]); }

// COUNTS opaque: bound == "unknown", "v_add_f32" in reason, accuracy != "EEE"
__global__ void opaque(float *x) { asm volatile("v_add_f32 %0, %0, %0" : "+v"(x[threadIdx.x])); }

// 2 KiB for each of 1024 threads on 110 CUs is far more than the 8 MiB of L2. Three quarters of those floats cannot be
// in the 128 registers, so they go to DRAM and come back, at 1638 GB/s.
// COUNTS crowded: expected_seconds > 2 * 4 * 384 * threads / 1638e9 + dram / 1638e9; causes[0]["cause"] == "spills"
__global__ void crowded(volatile float *x) {
  float held[512];
#pragma unroll
  for (int i = 0; i < 512; i++) held[i] = x[64 * i + threadIdx.x % 64];
#pragma unroll
  for (int i = 0; i < 512; i++) x[64 * i + threadIdx.x % 64] = held[511 - i];
}

int main() {
  const int n = 1 << 24;
  float *x, *y;
  hipMalloc(&x, 16 * n);
  hipMalloc(&y, 16 * n);
  hipLaunchKernelGGL(scale, dim3(n / 256), dim3(256), 0, 0, Span{x, n}, 2.0f);
  total<<<n / 256, 256>>>((float4 *)x, y);
  product<<<1024, 64>>>((Factors *)x, (Sums *)y, 100);
  column<<<1024, 64>>>((half *)x);
  packed<<<4096, 256>>>((float2 *)x, 0.5f);
  lookUp<<<65536, 64>>>(x);
  few<<<1024, 256>>>((Factors *)x, (Sums *)y);
  opaque<<<1, 64>>>(x);
  crowded<<<4096, 256>>>(x);
}
