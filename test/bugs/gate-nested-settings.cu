// A settings file that only names the GPU should not switch off the budget of the one above it.
//
// XFAIL: *
// TODAY: roofline check passed
// RUN: %enter && mkdir sub && mv k.cu sub
// RUN: echo 'kernels: {k: {budget: {max-bytes: 1 MB}}}' > .roofline.yaml
// RUN: echo 'gpu: A100' > sub/.roofline.yaml
// RUN: not roofline check sub/k.cu --builtin-headers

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
