// nvcc accepts an ordered comparison of a pointer with 0.
//
// XFAIL: *
// TODAY: ordered comparison between pointer and zero
// RUN: %analyze %s

__global__ void fill(float *y) {
  if (y > 0) y[threadIdx.x] = 1;
}
