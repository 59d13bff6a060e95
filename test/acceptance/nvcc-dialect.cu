// Valid CUDA that clang alone rejects.
// REQUIRES: cuda
// RUN: %expect %s
// RUN: not %clang %cuda --cuda-gpu-arch=sm_90 -fsyntax-only %s

__managed__ float gain;

// COUNTS streams: fp32 == n; read == 8*n; write == 4*n; gx == 4
__global__ void streams(const float *x, float *y, int n) {
  register int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < min(n, 1 << 20)) __stcs(y + i, gain * __ldlu(x + i));
}

void run(float *x, long wanted) {
  gain = 2.0f;
  assert(isfinite(gain));
  int lengths[] = {wanted};
  streams<<<max(1, min(4L, 64)), 256>>>(x, x + 1000, 1000);
}

// The allocator's own work is not seen.
// COUNTS allocates: fp32 == threads; accuracy == 'AAA'; bound == 'unknown'
// roofline: assume grid=4 block=32
__global__ void allocates(float **slots, float v) { *(slots[blockIdx.x * 32 + threadIdx.x] = new float) = v * v; }

#include <omp.h>
double now() { return omp_get_wtime() + omp_get_thread_num(); }

// COUNTS blanks: write == 12*threads; accuracy == 'EEE'; bound == 'memory'
// roofline: assume grid=4 block=32
__global__ void blanks(double *wide, float *narrow) {
  wide[blockIdx.x * 32 + threadIdx.x] = ::nan("");
  narrow[blockIdx.x * 32 + threadIdx.x] = nanf("");
}
