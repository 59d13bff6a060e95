// Four blocks for each of the 108 SMs of an A100 are the same 432 blocks.
//
// XFAIL: *
// TODAY: [roofline-more-traffic]
// REQUIRES: cuda
// RUN: %enter
// RUN: roofline check k.cu --gpu A100 --update-baseline
// RUN: roofline check k.cu -- -DAFTER

__global__ void sum(const double *a, double *out, long n) {
  __shared__ double s[1024];
  double v = 0;
  for (long i = blockIdx.x * 1024L + threadIdx.x; i < n; i += gridDim.x * 1024L) v += a[i];
  s[threadIdx.x] = v;
  for (int h = 512; h; h /= 2) { __syncthreads(); if (threadIdx.x < h) s[threadIdx.x] += s[threadIdx.x + h]; }
  if (!threadIdx.x) out[blockIdx.x] = s[0];
}
void go(const double *a, double *out, long n) {
#ifdef AFTER
  cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
  sum<<<4 * p.multiProcessorCount, 1024>>>(a, out, n);
#else
  sum<<<432, 1024>>>(a, out, n);
#endif
}
