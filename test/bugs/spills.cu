// 144 sums do not fit in the 64 registers that a thread of such a block has.
//
// XFAIL: *
// TODAY: outer compute
// RUN: %enter && %analyze k.cu --gpu H100 --explain | FileCheck %s
// CHECK: {{ spill}}

__global__ void __launch_bounds__(1024) outer(const float *a, const float *b, float *c, int k) {
  float acc[12][12] = {};
  int t = blockIdx.x * 1024 + threadIdx.x;
  for (int s = 0; s < k; s++) {
#pragma unroll
    for (int i = 0; i < 12; i++)
#pragma unroll
      for (int j = 0; j < 12; j++) acc[i][j] += a[(s * 12 + i) * 1024 + threadIdx.x] * b[s * 12 + j];
  }
#pragma unroll
  for (int i = 0; i < 144; i++) c[i * 1048576 + t] = acc[i / 12][i % 12];
}
void go(float *a, float *b, float *c) { outer<<<1024, 1024>>>(a, b, c, 256); }
