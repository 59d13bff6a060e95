// RUN: %check --cuda-gpu-arch=sm_90 %arg-disable=memory-bound %arg-disable=block-shape %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// Two requests take two clocks of L1, and their multiply-add a quarter of one.
// roofline: assume M=2048 N=1024 K=1024 grid=32,256 block=32,8
__global__ void naive(float *c, const float *a, const float *b, int M, int N, int K) {
  int col = I, row = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < K; ++k)
    // CHECK: cache-bound.cu:[[@LINE+3]]:29: warning: kernel 'naive' is right of the DRAM ridge on H100-SXM, but L1 needs 8 times as long as its arithmetic: each byte of 'b' is read 2048 times; it would be about {{[0-9.]+}} times faster if fixed [roofline-cache-bound]
    // CHECK-NEXT: cache-bound.cu:[[@LINE+2]]:12: note: each byte of 'a' is read 1024 times
    // CHECK: note: this launch (K = 1024, M = 2048, N = 1024) is expected to take
    sum += a[row * K + k] * b[k * N + col];
  c[row * N + col] = sum;
}

// Each block streams the whole table, so L1 keeps nothing.
// roofline: assume n=1048576 grid=1000 block=256
__global__ void table(float *y, const float *weights, int n) {
  float sum = 0;
  // CHECK: cache-bound.cu:[[@LINE+1]]:{{[0-9]+}}: warning: kernel 'table' {{.*}} but L2 needs {{.*}} each byte of 'weights' is read 1000 times
  for (int k = threadIdx.x; k < n; k += 256) sum += weights[k];
  y[I] = sum;
}

// roofline: assume n=1024 grid=32,32 block=32,32
__global__ void tiled(float *c, const float *a, const float *b, int n) {
  __shared__ float left[32][32], right[32][32];
  int x = threadIdx.x, y = threadIdx.y, col = I, row = blockIdx.y * 32 + y;
  float sum = 0;
  for (int t = 0; t < n; t += 32) {
    left[y][x] = a[row * n + t + x];
    right[y][x] = b[(t + y) * n + col];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

// roofline: assume n=4096 grid=1000 block=256
__global__ void much_work_per_load(float *y, const float *x, int n) {
  float v = y[I];
  for (int k = 0; k < n; ++k)
    for (int step = 0; step < 16; ++step) v = v * v + x[k];
  y[I] = v;
}

// roofline: assume taps=25 grid=100000 block=256
__global__ void left_of_the_ridge(float *y, const float *x, int taps) {
  float sum = 0;
  for (int k = 0; k < taps; ++k) sum += x[I + k];
  y[I] = sum;
}

// roofline: assume n=64 grid=10000 block=256
__global__ void looked_up(float *y, const float *table, const int *row, int n) {
  float sum = 0;
  for (int k = 0; k < n * n; ++k) sum += table[row[I] * 8 + k % 8] * 3.0f;
  y[I] = sum;
}
