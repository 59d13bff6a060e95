// A shuffle of an index hands round indices, not data: each warp reads one element.
//
// XFAIL: *
// TODAY: // 32 is false
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS first: unique_read == 4 * threads // 32

__global__ void first(float *y, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[__shfl_sync(~0u, i, 0)];
}
void go(float *y, float *x) { first<<<1024, 256>>>(y, x); }
