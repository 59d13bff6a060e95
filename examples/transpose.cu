// The first transpose writes with a stride. The second turns each tile round in shared memory.
__global__ void transpose_naive(float *out, const float *in, int rows, int cols) {
  int col = blockIdx.x * 32 + threadIdx.x;
  int row = blockIdx.y * 8 + threadIdx.y;
  if (row < rows && col < cols)
    out[col * rows + row] = in[row * cols + col];
}

__global__ void transpose_tiled(float *out, const float *in, int rows, int cols) {
  __shared__ float tile[32][33];
  int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

void transpose(float *out, const float *in) {
  const int n = 8192;
  transpose_naive<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(out, in, n, n);
  transpose_tiled<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, in, n, n);
}
