// Each kernel's work is linear in n, quadratic in side, or cubic in edge.
#define X (long(blockIdx.x) * blockDim.x + threadIdx.x)
#define Y (long(blockIdx.y) * blockDim.y + threadIdx.y)

extern "C" {
__global__ void axpy(float *y, const float *x, long n) {
  if (long i = X; i < n) y[i] += 2 * x[i];
}
__global__ void grid_stride(float *y, long n) {
  for (long i = X; i < n; i += long(gridDim.x) * blockDim.x) y[i] *= 2;
}
__global__ void reduce(float *sum, const float *x, long n) {
  __shared__ float part[256];
  long i = X;
  part[threadIdx.x] = i < n ? x[i] : 0;
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    __syncthreads();
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
  }
  if (threadIdx.x == 0) atomicAdd(sum, part[0]);
}
__global__ void stencil(float *y, const float *x, long side) {
  long c = X, r = Y, i = r * side + c;
  if (c > 0 && r > 0 && c < side - 1 && r < side - 1)
    y[i] = x[i - 1] + x[i + 1] + x[i - side] + x[i + side] - 4 * x[i];
}
__global__ void flat_transpose(float *y, const float *x, long side) {
  if (long i = X; i < side * side) y[i % side * side + i / side] = x[i];
}
__global__ void triangular(float *y, const float *a, const float *x, long side) {
  long r = X;
  if (r >= side) return;
  float sum = 0;
  for (long c = 0; c <= r; ++c) sum += a[r * side + c] * x[c];
  y[r] = sum;
}
__global__ void gemm(float *c, const float *a, const float *b, long edge) {
  long col = X, row = Y;
  if (row >= edge || col >= edge) return;
  float sum = 0;
  for (long k = 0; k < edge; ++k) sum += a[row * edge + k] * b[k * edge + col];
  c[row * edge + col] = sum;
}
}
