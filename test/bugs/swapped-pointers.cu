// After the swap, both operands are the same array.
//
// XFAIL: *
// TODAY: 4 * threads is false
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
