// The same operations in float take no longer than in double.
//
// XFAIL: *
// TODAY: [roofline-slower]
// RUN: %enter && %accept
// RUN: %gate -- -DAFTER

#ifdef AFTER
typedef float real;
#else
typedef double real;
#endif
__global__ void mix(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = a[i]; real y = x;
  for (int k = 0; k < 500; ++k) { x = x * x + 0.1f; x = x * x + 0.2f; y = y * y + real(0.3); }
  a[i] = x + float(y);
}
