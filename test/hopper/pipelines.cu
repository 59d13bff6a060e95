// Expected times of a product with one warp that loads and one that multiplies. A B200 has 148 SMs,
// and 2250 TFLOPS in bf16.
//
// REQUIRES: llvm-22
// RUN: %expect %s --builtin-headers --gpu B200
#include "Inputs/ptx.cuh"

constexpr int Stage = 2 * 64 * (128 + 256);
template <int Depth> INLINE void product(const CUtensorMap *a, const CUtensorMap *b, int tiles, int k) {
  extern __shared__ char ring[];
  if (!elected()) return;
  for (int t = blockIdx.x, round = 0; t < tiles; t += gridDim.x)
    for (int i = 0; i < k; i += 64, ++round) {
      unsigned slot = round % Depth, full = slot * 8, empty = 64 + slot * 8, at = address(ring) + slot * Stage;
      if (threadIdx.x < 32) {
        wait(empty, ~round / Depth & 1);
        expect(full, Stage);
        load(a, i, t % 16 * 128, at, full);
        load(b, i, t / 16 * 256, at + 16384, full);
        continue;
      }
      wait(full, round / Depth & 1);
      for (int step = 0; step < 4; ++step)
        asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %1, %2, 1;"
                     ::"r"(0), "l"(at + step * 32ull), "r"(0x490 | 256 / 8 << 17 | 128 / 16 << 24));
      arrive(empty);
    }
}

// Four stages hide the loads.
// COUNTS deep: tensor_bf16 == tiles * 2 * 128 * 256 * k; bound == 'compute'; 1 < expected_seconds / (tensor_bf16 / 2250e12) < 2; causes[0]['cause'] != 'memory-latency'
// COUNTS deep: minimum_seconds < 1.1 * tensor_bf16 / 2250e12; 'parallelize' not in advice
// One tile more takes a whole second round.
// COUNTS deep#2: 2 < expected_seconds / (148 * 2 * 128 * 256 * k / 2250e12) < 3.2; 'idle-sms' in [c['cause'] for c in causes[:2]]
// roofline: assume shape=a tiles=148 k=8192 grid=148 block=64 shared-bytes=196608 a.type=bf16 a.extents=8192,2048 a.box=64,128 b.type=bf16 b.extents=8192,2560 b.box=64,256
// roofline: assume shape=b tiles=149 k=8192 grid=148 block=64 shared-bytes=196608 a.type=bf16 a.extents=8192,2048 a.box=64,128 b.type=bf16 b.extents=8192,2560 b.box=64,256
__global__ void deep(MAP a, MAP b, int tiles, int k) { product<4>(&a, &b, tiles, k); }

// With one stage, each product waits for its load, which takes at least 200 ns.
// COUNTS shallow: expected_seconds > tensor_bf16 / 2250e12 + k / 64 * 200e-9; causes[0]['cause'] == 'memory-latency'
// roofline: assume tiles=148 k=8192 grid=148 block=64 shared-bytes=49152 a.type=bf16 a.extents=8192,2048 a.box=64,128 b.type=bf16 b.extents=8192,2560 b.box=64,256
__global__ void shallow(MAP a, MAP b, int tiles, int k) { product<1>(&a, &b, tiles, k); }

// The first stage is filled before the loop, and the ring still has two.
// COUNTS prologue: expected_seconds < tensor_bf16 / 2250e12 + k / 64 * 400e-9
// roofline: assume k=8192 grid=148 block=1 shared-bytes=98304 a.type=bf16 a.extents=8192,2048 a.box=64,128 b.type=bf16 b.extents=8192,2560 b.box=64,256
__global__ void prologue(MAP a, MAP b, int k) {
  extern __shared__ char ring[];
  auto fill = [&](int i) {
    load(&a, i * 64, blockIdx.x % 16 * 128, address(ring) + i % 2 * Stage);
    load(&b, i * 64, blockIdx.x / 16 * 256, address(ring) + i % 2 * Stage + 16384);
  };
  fill(0);
  for (int i = 1; i < k / 64; ++i) {
    fill(i);
    wait(0, i / 2 & 1);
    for (int step = 0; step < 4; ++step)
      asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %1, %2, 1;" ::"r"(0), "l"(0ull), "r"(0x490 | 256 / 8 << 17 | 128 / 16 << 24));
  }
}

__device__ float elsewhere(float);
// What is visible has its times, apart from those of the whole.
// COUNTS partly_hidden: accuracy; bound == 'unknown'; expected_seconds is None; known_part['bound'] == 'memory'
// COUNTS partly_hidden: accuracy; 8 * threads / 8e12 < known_part['expected_seconds'] < 4 * 8 * threads / 8e12
// roofline: assume grid=1000000 block=256
__global__ void partly_hidden(float *y) { y[blockIdx.x * 256 + threadIdx.x] = elsewhere(y[blockIdx.x * 256 + threadIdx.x]); }
