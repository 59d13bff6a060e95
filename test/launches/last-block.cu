// Only one block is the last to finish, and only it adds up the partial sums.
//
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS dot: fp64 < 4 * n; accuracy

__global__ void dot(long n, const double *a, const double *b, double *partial, unsigned *done, double *result) {
  __shared__ bool last;
  long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(partial + blockIdx.x, a[i] * b[i]);
  __threadfence(); __syncthreads();
  if (threadIdx.x == 0) last = atomicAdd(done, 1) + 1 >= gridDim.x;
  __syncthreads();
  if (last) { double s = 0; for (int k = threadIdx.x; k < gridDim.x; k += blockDim.x) s += partial[k]; atomicAdd(result, s); }
}
void go(const double *a, const double *b, double *p, unsigned *d, double *r) { dot<<<65536, 256>>>(1 << 24, a, b, p, d, r); }
