// RUN: %expect %s --builtin-headers
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define J (blockIdx.y * blockDim.y + threadIdx.y)

// roofline: assume n=1000000007 grid=3906251 block=256
// COUNTS ragged: fp32 == n; read == write == unique_read == 4*n; bound == 'memory'
__global__ void ragged(float *x, int n) {
  if (int i = I; i < n) x[i] += 1.0f;
}

// roofline: assume n=1000000 grid=10 block=256
// COUNTS short_grid: fp32 == threads
__global__ void short_grid(float *x, int n) {
  if (I >= n) return;
  x[I] += 1.0f;
}

// roofline: assume w=9001 h=7003 grid=563,438 block=16,16
// COUNTS border: fp32 == (w-2)*(h-2); write == unique_write == 4*w*h
__global__ void border(const float *in, float *out, int w, int h) {
  int x = I, y = J;
  if (x >= w || y >= h) return;
  if (x == 0 || y == 0 || x == w - 1 || y == h - 1) out[y * w + x] = 0.0f;
  else out[y * w + x] = 2.0f * in[y * w + x];
}

// roofline: assume n=8191 grid=512,512 block=16,16
// COUNTS red_black: fp32 == (n*n+1)//2; unique_write == 4*fp32
__global__ void red_black(float *u, int n) {
  int x = I, y = J;
  if (x < n && y < n && (x + y) % 2 == 0) u[y * n + x] *= 0.5f;
}

// roofline: assume n=20001 grid=1251,1251 block=16,16
// COUNTS upper: fp64 == n*(n-1)//2; unique_read == 8*n*(n-1); unique_write == 8*fp64
__global__ void upper(double *a, int n) {
  long x = I, y = J;
  if (x < n && y < x) a[y * n + x] += a[x * n + y];
}

// roofline: assume n=100000000 grid=390626 block=256
// COUNTS wraps: fp32 == n; unique_write == 4*n
__global__ void wraps(float *x, unsigned n) {
  if (unsigned i = I - 16u; i < n) x[i] += 1.0f;
}

// roofline: assume grid=65536 block=256
// COUNTS cases: fp32 == 3*ceil(threads, 5) + ceil(threads-1, 5)
__global__ void cases(float *x) {
  float v = x[I];
  switch (I % 5) {
  case 0: v = v * v + 1.0f; [[fallthrough]];
  case 1: v = v + 2.0f; break;
  }
  x[I] = v;
}

// roofline: assume beta=0 grid=100 block=64
// roofline: assume beta=0.5 grid=100 block=64
// COUNTS blend#1: fp32 == 0; read == 4*threads
// COUNTS blend#2: fp32 == 2*threads; read == 8*threads
__global__ void blend(const float *x, float *y, float beta) {
  y[I] = beta == 0.0f ? x[I] : x[I] + beta * y[I];
}

// roofline: assume n=1000 grid=4 block=256
// COUNTS checked: fp32 == threads; read == 4*threads
__global__ void checked(float *x, int n) {
  float v = x[I];
  if (v < 0.0f) __builtin_trap();
  x[I] = v + 1.0f;
}
