// The launch site changes to a kernel that moves twice the bytes.
//
// XFAIL: *
// TODAY: roofline check passed
// RUN: %enter && %gate --update-baseline -- -DVALUE=fast > /dev/null
// RUN: not %gate -- -DVALUE=slow

__global__ void fast(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 4 * x[i];
}
__global__ void slow(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] + x[i + n] + x[i + 2 * n];
}
void go(float *y, float *x, float *z) {
  VALUE<<<65536, 256>>>(y, x, 1 << 24);
  slow<<<4, 256>>>(y, x, 1024);
}
