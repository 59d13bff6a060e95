#ifndef SCALE_CUH
#define SCALE_CUH

#include "step.cuh"

template <class T>
__global__ void scale(T *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = step(x[i]);
}

#endif
