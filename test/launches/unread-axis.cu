// An axis that the kernel never reads should be guessed as 1.
//
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS triad: bx == 1; fp64 == 2 * n; accuracy

__global__ void triad(long n, double *a, const double *b, const double *c) {
  for (long i = blockIdx.x * (long)blockDim.y + threadIdx.y; i < n; i += (long)gridDim.x * blockDim.y)
    a[i] = b[i] + 3.0 * c[i];
}
