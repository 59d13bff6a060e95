// One kernel in two shapes: memory-bound for a single token, compute-bound for
// a long prompt. The shapes are in .roofline.yaml.
constexpr int Tile = 32;

__global__ void linear(const float *x, const float *weights, float *y, int tokens,
                       int inputs, int outputs) {
  __shared__ float xs[Tile][Tile], ws[Tile][Tile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * Tile + ty, column = blockIdx.x * Tile + tx;
  float sum = 0.0f;
  for (int k = 0; k < inputs; k += Tile) {
    if (row < tokens) xs[ty][tx] = x[row * inputs + k + tx];
    ws[ty][tx] = weights[(k + ty) * outputs + column];
    __syncthreads();
    if (row < tokens)
      for (int j = 0; j < Tile; ++j) sum += xs[ty][j] * ws[j][tx];
    __syncthreads();
  }
  if (row < tokens) y[row * outputs + column] = sum;
}
