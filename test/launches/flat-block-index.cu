// Axes that only feed a flat index should be guessed as 1.
//
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS dot: gy == gz == 1; bound == 'memory'; accuracy

__global__ void dot(long n, const double *a, const double *b, double *partial) {
  long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
  double s = i < n ? a[i] * b[i] : 0.0;
  int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  for (int d = 16; d; d /= 2) s += __shfl_down_sync(~0u, s, d);
  if (thread % 32 == 0) atomicAdd(partial + block % 64, s);
}
