__global__ void row_per_warp(const float *in, float *out, int rows, int cols) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  for (int c = threadIdx.x; c < cols; c += 32) out[row * cols + c] = 2 * in[row * cols + c];
}
void go(const float *in, float *out, int threads) {
  int warps = threads / 32u;
  row_per_warp<<<(8192 + warps - 1) / warps, dim3(32, warps)>>>(in, out, 8192, 1024);
}
