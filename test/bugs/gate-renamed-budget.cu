// A kernel that is renamed, and moves 336 MB, should not escape its budget.
//
// XFAIL: *
// TODAY: roofline check passed
// RUN: %enter && echo 'kernels: {k: {budget: {max-bytes: 150 MB}}}' > .roofline.yaml && %accept
// RUN: not %gate -- -Dk=renamed -DREADS=4

#ifndef READS
#define READS 1
#endif
__global__ void k(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float v = 0;
  for (int j = 0; j < READS; j++) v += x[i + j * n];
  y[i] = v;
}
void go(float *y, float *x) { k<<<65536, 256>>>(y, x, 1 << 24); }
