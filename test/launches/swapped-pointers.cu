// After the swap, both operands are the same array.
//
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS add: unique_read == 4 * threads

#include <utility>
__global__ void add(float *y, const float *a, const float *b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = a[i] + b[i];
}
void go(float *y, float *a, float *b) {
  float *first = a;
  std::swap(a, b);
  add<<<1024, 256>>>(y, first, b);
}

// Swapped in each round, two arrays are still two.
// COUNTS step: unique_read == unique_write == 4 * threads
__global__ void step(float *y, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = 2 * x[i];
}
void relax(float *now, float *next, int rounds) {
  for (int i = 0; i < rounds; i++) {
    step<<<1024, 256>>>(next, now);
    std::swap(now, next);
  }
}
