// A launcher's fifth caller, which has the only large size, is left out in silence.
//
// XFAIL: *
// TODAY: string not found in input
// RUN: %analyze %s --gpu A100 | FileCheck %s
// CHECK: 134 MB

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
static void run(float *y, float *x, int n) { k<<<(n + 255) / 256, 256>>>(y, x, n); }
void tests(float *y, float *x) { run(y, x, 1); run(y, x, 2); run(y, x, 31); run(y, x, 33); }
void real(float *y, float *x) { run(y, x, 1 << 24); }
