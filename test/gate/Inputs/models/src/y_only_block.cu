__global__ void triad(long n, double *a, const double *b, const double *c) {
  for (long i = blockIdx.x * (long)blockDim.y + threadIdx.y; i < n; i += (long)gridDim.x * blockDim.y)
    a[i] = b[i] + 3.0 * c[i];
}
