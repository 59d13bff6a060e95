#pragma once
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <typename T> __global__ void scale(T *x, T by, int count) {
  int i = INDEX;
  if (i < count) x[i] *= by;
}
