// RUN: %expect %s --builtin-headers

__constant__ int step[3];
#define I int(blockIdx.x * blockDim.x + threadIdx.x)

// Nearly every thread has its neighbour, whichever way the table points.
// COUNTS pull: fp32 == 3 * n; accuracy[0] == "A"
// roofline: assume grid=4096 block=256 n=1048576
__global__ void pull(float *out, const float *in, int n) {
  for (int l = 0; l < 3; l++) {
    int p = I - step[l];
    out[l * n + I] = p >= 0 && p < n ? 2 * in[l * n + p] : in[l * n + I];
  }
}

// COUNTS push: write == 4 * n; accuracy[1] == "A"
// roofline: assume grid=4096 block=256 n=1000000
__global__ void push(float *out, int n) {
  if (int p = I + step[1]; p < n) out[p] = 0;
}

// These are bounds, which all threads are taken to be within.
// COUNTS bounded: write == 8 * threads; accuracy[1] == "A"
// roofline: assume grid=4096 block=256
__global__ void bounded(float *x, float *y, const int *length) {
  int n = *length;
  if (n - I > 0) x[I] = 0;
  if (I < n) y[I] = 0;
}
