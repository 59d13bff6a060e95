// nvcc accepts an ordered comparison of a pointer with 0.
//
// RUN: %expect %s --builtin-headers

// COUNTS fill: write == 4 * 64; accuracy[0] == "E"
// roofline: assume grid=1 block=64
template <class T> __global__ void fill(T *y) {
  if (y > 0) y[threadIdx.x] = 1;
}
template __global__ void fill(float *);
