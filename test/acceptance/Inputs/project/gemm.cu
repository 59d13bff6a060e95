__global__ void gemm(const float *a, const float *b, float *c, int n) {
  int x = blockIdx.x * TILE + threadIdx.x, y = (blockIdx.y * TILE + threadIdx.y) * ROWS;
  for (int row = y; row < y + ROWS; ++row)
    for (int k = 0; k < n; ++k) c[row * n + x] += a[row * n + k] * b[k * n + x];
}
void run(float *a, float *b, float *c) { gemm<<<dim3(512 / TILE, 512 / TILE / ROWS), dim3(TILE, TILE)>>>(a, b, c, 512); }
