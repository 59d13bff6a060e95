// An index that trails the loop's counter stays within the 600 corners, which every thread shares.
//
// XFAIL: *
// TODAY: 8 * threads) is false
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS edges: near(dram, 8 * threads); accuracy

__global__ void edges(float *y, const float *corners) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = y[i];
  for (int j = 0, k = 599; j < 600; k = j++) v += corners[j] * corners[k];
  y[i] = v;
}
void go(float *y, float *corners) { edges<<<65536, 256>>>(y, corners); }
