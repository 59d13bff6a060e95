#ifndef W
#define W 4
#endif
#ifndef S
#define S 1
#endif
#ifndef B
#define B 256
#endif
__global__ void __launch_bounds__(256, 8) chain(const double *in, double *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double v = in[i], acc[W];
#pragma unroll
  for (int w = 0; w < W; ++w) acc[w] = v;
#pragma unroll 1
  for (int r = 0; r < 1920 / W; ++r)
#pragma unroll
    for (int w = 0; w < W; ++w) acc[w] = acc[w] * v + acc[(w + 1) % W];
  double s = 0;
#pragma unroll
  for (int w = 0; w < W; ++w) s += acc[w];
  out[i] = s;
}
__global__ void shift(const double *in, double *out, int n) {
  __shared__ double tile[256 * S];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i]; __syncthreads();
  out[i] = 2 * tile[threadIdx.x ^ 1];
}
__global__ void axpy(const double *x, double *y, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += 2 * x[i]; }
void go(const double *a, double *b) { int n = 1 << 24; chain<<<n / 256, 256>>>(a, b, n); shift<<<n / 256, 256>>>(a, b, n); axpy<<<n / B, B>>>(a, b, n); }
