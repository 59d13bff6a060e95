// RUN: %expect %s --builtin-headers

// No guard bounds the grid, and the pitch comes from it.
// COUNTS product: gx == gy; k >= 64; fp32 == 2 * k * threads; accuracy[0] == "A"
__global__ void product(const float *a, const float *b, float *c, unsigned k) {
  unsigned n = blockDim.x * gridDim.x, x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (unsigned tile = 0; tile < k / 16; tile++)
    for (unsigned i = 0; i < 16; i++) sum += a[y * k + tile * 16 + i] * b[(tile * 16 + i) * n + x];
  c[y * n + x] = sum;
}

unsigned ask();
void run(float *a, float *b, float *c) {
  unsigned m = ask(), n = ask(), k = ask();
  product<<<dim3(n / 16, m / 16), dim3(16, 16)>>>(a, b, c, k);
}
