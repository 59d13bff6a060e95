// Loading four floats at a time, with a quarter of the threads, moves the same bytes.
//
// XFAIL: *
// TODAY: [roofline-more-traffic]
// RUN: %enter && %accept
// RUN: %gate -- -DAFTER

#ifdef AFTER
__global__ void k(float4 *y, const float4 *x, int n4) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n4) return;
  float4 v = x[i];
  y[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}
void go(float *y, float *x, int n) { k<<<(n / 4 + 255) / 256, 256>>>((float4 *)y, (float4 *)x, n / 4); }
#else
__global__ void k(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}
void go(float *y, float *x, int n) { k<<<(n + 255) / 256, 256>>>(y, x, n); }
#endif
