#include <hip/hip_runtime.h>

#define I (blockIdx.x * blockDim.x + threadIdx.x)

// One chain cannot be packed, and gets half of the 163.4 TFLOPS.
// COUNTS alone: occupancy["packed_fp32"] == 0; expected_seconds >= fp32 / 81.7e12; minimum_seconds <= fp32 / 163e12
__global__ void alone(float *x, float by) {
  float one = x[I];
#pragma unroll 64
  for (int i = 0; i < 4096; i++) one = one * by + 1.0f;
  x[I] = one;
}

// COUNTS paired: occupancy["packed_fp32"] > 0.99; fp32 / 163.4e12 <= expected_seconds < fp32 / 81.7e12
__global__ void paired(float2 *x, float by) {
  float2 two = x[I];
#pragma unroll 64
  for (int i = 0; i < 4096; i++) two = two * by + 1.0f;
  x[I] = two;
}

// 128 MiB miss the L2s each time, and stay in the cache behind them, which gives 17.2 TB/s.
// COUNTS again: accuracy[0] == "E"; near(dram, 2 ** 27); expected_seconds >= read / 17.2e12; causes[0]["cause"] == "last-level-cache"
__global__ void again(const float4 *x, float *y) {
  float4 four = x[I];
  if (four.x + four.y + four.z + four.w == 7) *y = 0;
}

// COUNTS tall: [gy, bz] == [100000, 128]; not assumed
__global__ void tall(float *x) { x[blockIdx.y * 128 + threadIdx.z] = 0; }

// The compiler adds up a wave's floats first, so a wave has one turn at the address.
// COUNTS sum: expected_seconds < 4 * threads / 64 / 2.1e9
template <int, int> __global__ void sum(const float *x, float *total) { unsafeAtomicAdd(total, x[I]); }

// Two conversions and a fused operation, at 40.8 T instructions a second.
// COUNTS widened: near(expected_seconds, 3 * 4096 * threads / 40.8e12, 0.3)
__global__ void widened(float *x) {
  float one = x[I];
#pragma unroll 64
  for (int i = 0; i < 4096; i++) one = one * 0.1 + 0.3;
  x[I] = one;
}

int main() {
  float *x;
  hipMalloc(&x, 1 << 30);
  alone<<<65536, 256>>>(x, 0.5f);
  paired<<<65536, 256>>>((float2 *)x, 0.5f);
  again<<<dim3(32768, 64), 256>>>((float4 *)x, x + (1 << 27));
  tall<<<dim3(1, 100000), dim3(1, 1, 128)>>>(x);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(sum<1, 2>), dim3(10000), dim3(256), 0, hipStreamDefault, x, x + (1 << 27));
  widened<<<65536, 256, 0, hipStreamDefault>>>(x);
#ifdef TOO_MANY
  alone<<<1 << 24, 256>>>(x, 0.5f);
#endif
}
