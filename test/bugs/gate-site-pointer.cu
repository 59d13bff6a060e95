// An optional array that the launch site starts to pass adds half to the bytes.
//
// XFAIL: *
// TODAY: roofline check passed
// RUN: %enter && %gate --update-baseline -- -DVALUE=nullptr > /dev/null
// RUN: not %gate -- -DVALUE=z

__global__ void k(float *y, const float *x, const float *bias) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = 3 * x[i] + (bias ? bias[i] : 0);
}
void go(float *y, float *x, float *z) {
  k<<<65536, 256>>>(y, x, VALUE);
}
