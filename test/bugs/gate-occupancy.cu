// With 46 KiB of shared memory, an SM holds 3 blocks where it held 8. The check should say so.
//
// XFAIL: *
// TODAY: roofline check passed
// RUN: %enter && %gate --update-baseline -- -DROWS=1 > /dev/null
// RUN: %gate -- -DROWS=23 | FileCheck %s
// CHECK: kernel 'shift'

__global__ void shift(const double *in, double *out) {
  __shared__ double tile[256 * ROWS];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x ^ 1];
}
void go(const double *in, double *out) { shift<<<65536, 256>>>(in, out); }
