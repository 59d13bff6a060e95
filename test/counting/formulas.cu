// RUN: %expect %s --builtin-headers --gpu H100
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define J (blockIdx.y * blockDim.y + threadIdx.y)

// It is compute-bound once 2 M N K / 66.9e12 > 4 (M K + K N + M N) / 3350e9: for K > 43.3.
// COUNTS gemm: formulas == {'fp32': '2*M*N*K', 'unique_bytes': '4*(M*N + M*K + N*K)', 'requested_bytes': '4*(2*M*N*K + M*N)'}
// COUNTS gemm: crossovers == {name: ('compute', 44) for name in 'MNK'}
// COUNTS gemm#2: bound == 'memory'; formulas['fp32'] == '2*M*N*K'; crossovers == {'M': ('compute', 44)}
// roofline: assume M=1024 N=1024 K=1024 grid=64,64 block=16,16
// roofline: assume M=1 N=1024 K=1024 grid=64 block=16,16
__global__ void gemm(float *c, const float *a, const float *b, int M, int N, int K) {
  int col = I, row = J;
  if (row >= M || col >= N) return;
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += a[row * K + k] * b[k * N + col];
  c[row * N + col] = sum;
}

// COUNTS unsized: formulas['fp32'] == '2*n'; formulas['unique_bytes'] == '12*n'; crossovers == {}; accuracy == 'AAA'
__global__ void unsized(float *y, const float *x, int n) { if (I < n) y[I] += 2 * x[I]; }

// COUNTS huge: formulas['fp64'] == 'n'
// roofline: assume n=3000000001 grid=5859376 block=512
__global__ void huge(double *y, long n) {
  if (long i = (long)blockIdx.x * blockDim.x + threadIdx.x; i < n) y[i] += 1;
}

// COUNTS triangle: formulas['fp32'] == '(n*n + n)/2'
// roofline: assume n=5001 grid=40 block=128
__global__ void triangle(float *y, const float *a, int n) {
  int row = I;
  if (row >= n) return;
  float sum = 0;
  for (int k = 0; k <= row; ++k) sum += a[k * n + row];
  y[row] = sum;
}

// The pitch is in no formula, and shrinking it gives no crossover.
// COUNTS interior: formulas['fp32'] == 'nx*ny - 2*nx - 2*ny + 4'; crossovers == {}
// roofline: assume nx=1000 ny=700 pitch=1024 grid=32,88 block=32,8
__global__ void interior(float *y, const float *x, int nx, int ny, int pitch) {
  int c = I, r = J;
  if (c > 0 && c < nx - 1 && r > 0 && r < ny - 1) y[r * pitch + c] = x[r * pitch + c - 1] + x[r * pitch + c + 1];
}

// COUNTS window: formulas['fp32'] == '4*p.n*p.radius*p.radius + 4*p.n*p.radius + p.n'; crossovers['p.radius'] == ('compute', 6)
struct Window { int n, radius; };
// roofline: assume p.n=1000000 p.radius=2 grid=3907 block=256
__global__ void window(float *y, Window p) {
  if (I >= p.n) return;
  float v = y[I], sum = 0;
  for (int i = -p.radius; i <= p.radius; ++i)
    for (int j = -p.radius; j <= p.radius; ++j) sum += v;
  y[I] = sum;
}

// COUNTS per_row: formulas['fp32'] == 'cols*gridDim.x'
// roofline: assume cols=3000 grid=500 block=256
__global__ void per_row(float *y, int cols) {
  for (int c = threadIdx.x; c < cols; c += blockDim.x) y[blockIdx.x * cols + c] *= 3;
}

// Whole blocks do the work, so at a ragged size the formula is only close.
// COUNTS whole_blocks: formulas['fp32'] == '~n'; fp32 == ceil(n, bx) * bx
// roofline: assume n=1000003 grid=5209 block=192
__global__ void whole_blocks(float *y, int n) {
  __shared__ float part[192];
  part[threadIdx.x] = (I < n ? y[I] : 0) + 1;
  __syncthreads();
  if (I < n) y[I] = part[191 - threadIdx.x];
}

// COUNTS halving: formulas['fp32'] == '11*n'; fixed['fp32'] == ['width']
// roofline: assume n=100000 width=1024 grid=391 block=256
__global__ void halving(float *y, int n, int width) {
  if (I >= n) return;
  float v = y[I];
  for (int s = width; s > 0; s >>= 1) v *= v;
  y[I] = v;
}

// COUNTS on_data: 'fp32' not in formulas; crossovers == {}; accuracy == 'AAA'
// roofline: assume n=100000 block=256
__global__ void on_data(float *y, int n) { if (I < n && y[I] > 0) y[I] *= 3; }
