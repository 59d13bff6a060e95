// Each kernel with a warning is followed by near misses, which must be silent.
//
// RUN: %check --cuda-gpu-arch=sm_80 %arg-disable=memory-bound %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#define I (blockIdx.x * blockDim.x + threadIdx.x)

template <int Rows> __device__ void exchange(float *out, const float *in) {
  __shared__ float tile[512 * Rows];
  tile[threadIdx.x] = in[I];
  __syncthreads();
  out[I] = tile[threadIdx.x ^ 1];
}
// 164 KiB hold three blocks of 46 + 1 KiB, and six of 26.25 + 1.
// roofline: assume grid=100000 block=128
// CHECK: findings.cu:[[@LINE+2]]:17: warning: kernel 'crowded' has low occupancy: with 47104 bytes of shared memory a block, an SM holds 12 of its 64 warps; it would be about {{[0-9.]+}} times faster if fixed [roofline-low-occupancy]
// CHECK-NEXT: note: with 26880 bytes of shared memory a block, it would hold 24
__global__ void crowded(float *out, const float *in) { exchange<23>(out, in); }
// roofline: assume grid=100000 block=128
__global__ void roomy(float *out, const float *in) { exchange<4>(out, in); }
// Twelve warps are enough to keep the arithmetic busy.
// roofline: assume grid=100000 block=128
__global__ void crowded_but_busy(float4 *out, const float4 *in) {
  exchange<23>(&out->x, &in->x);
  float4 v = in[I];
  for (int k = 0; k < 4000; ++k) v = {v.x * v.x + 1, v.y * v.y + 1, v.z * v.z + 1, v.w * v.w + 1};
  out[I] = v;
}

template <int Side> __device__ void outer(const float *a, float *c, int k) {
  float sums[Side][Side] = {}, row[Side];
  for (int s = 0; s < k; s++) {
#pragma unroll
    for (int i = 0; i < Side; i++) row[i] = a[(s * Side + i) * 32 + threadIdx.x % 32];
#pragma unroll
    for (int i = 0; i < Side; i++)
#pragma unroll
      for (int j = 0; j < Side; j++) sums[i][j] += row[i] * row[j] * row[(i + j) % Side];
  }
#pragma unroll
  for (int i = 0; i < Side * Side; i++) c[i * 1048576 + I] = sums[i / Side][i % Side];
}
// 65536 registers leave each of 1024 threads 64, for 144 sums.
// roofline: assume grid=1080 block=1024 k=256
// CHECK: findings.cu:[[@LINE+1]]:41: warning: kernel 'spills' spills registers: an estimated {{[0-9]+}} bytes of spill stores a thread, as its launch bounds or flags allow it 64 registers; {{.*}} [roofline-register-spills]
__global__ void __launch_bounds__(1024) spills(const float *a, float *c, int k) { outer<12>(a, c, k); }
// roofline: assume grid=1080 block=1024 k=256
__global__ void __launch_bounds__(1024) fits(const float *a, float *c, int k) { outer<5>(a, c, k); }
// roofline: assume grid=8640 block=128 k=256
__global__ void __launch_bounds__(128) may_take_more(const float *a, float *c, int k) { outer<12>(a, c, k); }

__device__ float iterate(float v, int steps) {
  for (int k = 0; k < steps; ++k) v = v * v + 0.25f;
  return v;
}
// CHECK: warning: kernel 'partial_warps' has blocks of 8 threads: they fill 8 of the 32 lanes of their warps; it would be about {{[34](\.[0-9])?}} times faster if fixed [roofline-block-shape]
// roofline: assume grid=1000000 block=8 n=1000
__global__ void partial_warps(float *y, int n) { y[I] = iterate(y[I], n); }
// CHECK: warning: kernel 'one_warp' has blocks of 32 threads: an SM holds 32 of them, which is 32 of its 64 warps
// roofline: assume grid=1000000 block=32
__global__ void one_warp(double *y) { y[I] += 1; }
// roofline: assume grid=250000 block=32 n=1000
__global__ void one_busy_warp(float *y, int n) { y[I] = iterate(y[I], n); }
// roofline: assume grid=100000 block=250 n=1000
__global__ void nearly_full_warps(float *y, int n) { y[I] = iterate(y[I], n); }

// CHECK: warning: kernel 'few' has too few threads for the GPU: 8 blocks of 256, where its 108 SMs hold 864; {{.*}} [roofline-too-few-blocks]
// roofline: assume grid=8 block=256 n=16777216
__global__ void few(float4 *y, int n) { for (int i = I; i < n; i += gridDim.x * blockDim.x) y[i] = y[n + i]; }
// roofline: assume grid=864 block=256 n=16777216
__global__ void enough(float4 *y, int n) { for (int i = I; i < n; i += gridDim.x * blockDim.x) y[i] = y[n + i]; }
// roofline: assume grid=8 block=256
__global__ void few_and_short(float *y) { y[I] += 1; }

// CHECK: warning: kernel 'tail' has a costly last wave: its 217 blocks run 216 at a time, which leaves 1 for the last; it would be about 1.{{[4-6]}} times faster if fixed [roofline-last-wave]
// roofline: assume grid=217 block=1024 n=100000
__global__ void tail(float *y, int n) { y[I] = iterate(y[I], n); }
// roofline: assume grid=216 block=1024 n=100000
__global__ void whole_wave(float *y, int n) { y[I] = iterate(y[I], n); }
// roofline: assume grid=4321 block=1024 n=100000
__global__ void tail_of_many_waves(float *y, int n) { y[I] = iterate(y[I], n); }

// roofline: assume grid=1000000 block=256
// CHECK: findings.cu:[[@LINE+1]]:{{[0-9]+}}: warning: narrow load from 'x': each thread asks for 1 byte at a time, where a vector type takes 4 or more; {{.*}} [roofline-narrow-loads]
__global__ void bytes(char *y, const char *x) { y[I] = x[I] + 1; }
// roofline: assume grid=1000000 block=256
__global__ void floats(float *y, const float *x) { y[I] += x[I]; }
// roofline: assume grid=100000 block=256 n=1000
__global__ void busy_bytes(char *y, const char *x, int n) { y[I] = iterate(x[I], n); }

// roofline: assume grid=100000 block=256
// CHECK: warning: contended atomic on 'sum': 32 lanes of a warp update one address, so they take turns; {{.*}} [roofline-contended-atomics]
__global__ void each_thread_adds(float *sum, const float *x) { atomicAdd(sum, x[I]); }
// roofline: assume grid=100000 block=256
__global__ void each_block_adds(float *sum, const float4 *x) {
  float v = x[I].x + x[I].y + x[I].z + x[I].w;
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x == 0) atomicAdd(sum, v);
}
// roofline: assume grid=100000 block=256
__global__ void own_addresses(float *y, const float *x) { atomicAdd(&y[I], x[I]); }

__constant__ float weights[256];
// roofline: assume grid=100000 block=256
// CHECK: warning: divergent read of 'weights' in constant memory: a warp asks for 32 addresses, which it gets one by one; {{.*}} [roofline-divergent-constant]
__global__ void weight_by_lane(float *y) { y[I] *= weights[threadIdx.x]; }
// roofline: assume grid=100000 block=256
__global__ void weight_by_warp(float *y) { y[I] *= weights[threadIdx.x / 32]; }

__device__ int digits(int i, int a, int b, int c, int d) {
  return i % a + i / a % b + i / a / b % c + i / a / b / c % d + (i + 1) / d + (i + 2) / c + (i + 3) / b;
}
// roofline: assume grid=100000 block=256 a=3 b=5 c=7 d=11
// CHECK: warning: integer division by a value that is not known at compile time: the {{[0-9]+}} places that divide take {{[0-9]+}}% of the instructions; {{.*}} [roofline-integer-division]
__global__ void by_arguments(int *y, int a, int b, int c, int d) { y[I] = digits(I, a, b, c, d); }
// roofline: assume grid=100000 block=256
__global__ void by_constants(int *y) { y[I] = digits(I, 3, 5, 7, 11); }
// roofline: assume grid=100000 block=256 a=3
__global__ void once_under_dram(int4 *y, int a) { int4 v = y[I]; y[I] = {v.y / a, v.x, v.w, v.z}; }

// The rows of the blocks in flight are far more than L2 holds.
// roofline: assume grid=4096 block=256 n=65536
__global__ void normalise(float4 *y, const float4 *x, int n) {
  x += size_t(blockIdx.x) * n, y += size_t(blockIdx.x) * n;
  float sum = 0;
  for (int k = threadIdx.x; k < n; k += 256) sum += x[k].x + x[k].y + x[k].z + x[k].w;
  // CHECK: findings.cu:[[@LINE+2]]:{{[0-9]+}}: warning: repeated pass over 'x': 2 loops each read all of it; kernel 'normalise' would be about 1.{{[3-6]}} times faster if fixed [roofline-repeated-passes]
  // CHECK-NEXT: findings.cu:[[@LINE-2]]:{{[0-9]+}}: note: the first pass is here
  for (int k = threadIdx.x; k < n; k += 256) { float4 v = x[k]; y[k] = {v.x * sum, v.y * sum, v.z * sum, v.w * sum}; }
}
// roofline: assume grid=4096 block=256 n=65536
__global__ void two_halves(float4 *y, const float4 *x, int n) {
  x += size_t(blockIdx.x) * n, y += size_t(blockIdx.x) * n;
  for (int k = threadIdx.x; k < n / 2; k += 256) y[k] = x[k];
  for (int k = n / 2 + threadIdx.x; k < n; k += 256) y[k] = x[k];
}

// Nothing is said of a grid or a block that nobody gave.
__global__ void guessed(float *y, int n) { y[I] = iterate(y[I], n); }
