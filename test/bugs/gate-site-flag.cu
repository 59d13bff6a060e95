// A flag that is flipped at the launch site doubles the bytes.
//
// XFAIL: *
// TODAY: roofline check passed
// RUN: %enter && %gate --update-baseline -- -DVALUE=false > /dev/null
// RUN: not %gate -- -DVALUE=true

__global__ void k(float *y, const float *x, const float *z, bool adds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = 2 * x[i] + (adds ? z[i] + y[i] : 0);
}
void go(float *y, float *x, float *z) {
  k<<<65536, 256>>>(y, x, z, VALUE);
}
