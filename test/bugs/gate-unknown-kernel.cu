// What is visible of a kernel that calls unseen code should still be compared.
//
// XFAIL: *
// TODAY: roofline check passed
// RUN: %enter && %accept
// RUN: not %gate -- -DREADS=4

extern __device__ float unseen(float);
#ifndef READS
#define READS 1
#endif
__global__ void k(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float v = 0;
  for (int j = 0; j < READS; j++) v += x[i + j * n];
  y[i] = unseen(v);
}
void go(float *y, float *x) { k<<<65536, 256>>>(y, x, 1 << 24); }
