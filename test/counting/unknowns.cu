// RUN: %expect %s --builtin-headers
#define I (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float elsewhere(float);
// roofline: assume grid=10 block=32
// COUNTS unseen: accuracy == 'AAA'; flops is None; bound == 'unknown'; lines == {here + 1}
__global__ void unseen(float *x) { x[I] = elsewhere(x[I]); }

// roofline: assume call=0 grid=10 block=32
// COUNTS unreached: fp32 == threads
__global__ void unreached(float *x, int call) { x[I] = call ? elsewhere(x[I]) : x[I] + 1.0f; }

// roofline: assume grid=100000 block=256
// COUNTS gather: accuracy == 'EEA'; fp32 == threads; bound == 'memory'; lines == {here + 1}
__global__ void gather(const float *x, const int *at, float *y) { y[I] = 2.0f * x[at[I]]; }

// roofline: assume grid=100000 block=256
// COUNTS histogram: accuracy == 'EEA'; unique_write == 4*256
__global__ void histogram(const unsigned char *x, int *bins) { atomicAdd(bins + x[I], 1); }

// roofline: assume grid=100000 block=256
// COUNTS on_data: accuracy == 'AEE'; 0 < fp32 < threads; bound == 'memory'; lines == {here + 3}
__global__ void on_data(float *x) {
  float v = x[I];
  if (v > 1.0f) v *= v;
  x[I] = v;
}

// roofline: assume grid=100000 block=256
// COUNTS converges: accuracy == 'AEE'; bound == 'depends'; f'loop at line {here + 3}' in reason
__global__ void converges(float *x) {
  float v = x[I];
  while (v > 1.0f) v = v * 0.9f - 0.1f;
  x[I] = v;
}

// roofline: assume grid=100000 block=256
// COUNTS hinted: accuracy == 'AEE'; fp32 == (2*400 + 0.25 + 7)*threads; bound == 'compute'
__global__ void hinted(float *x, const int *extra) {
  float v = x[I];
  // roofline: trips=400
  while (v > 1.0f) v = v * 0.9f - 0.1f;
  if (v < 0.5f) // roofline: probability=0.25
    v *= v;
  int n = *extra; // roofline: value=7
  for (int k = 0; k < n; ++k) v += 2.0f;
  x[I] = v;
}

// roofline: assume grid=1000 block=256
// COUNTS sampled: accuracy == 'SSS'; near(fp32, sum(i*i % 7 < 3 for i in range(threads)), 0.15)
__global__ void sampled(float *x) {
  if (size_t i = I; i * i % 7 < 3) x[i] += 1.0f;
}

// roofline: assume grid=2 block=100
// COUNTS followed: fp32 == sum(i*i % 7 < 3 for i in range(threads)); unique_read == 4*fp32
__global__ void followed(float *x) {
  if (size_t i = I; i * i % 7 < 3) x[i] += 1.0f;
}

// roofline: assume grid=10 block=32
// COUNTS optional: accuracy == 'AAA'; fp32 == threads; lines == {here + 2}
__global__ void optional(float *x, const float *bias) {
  if (bias) x[I] += bias[I];
}

// roofline: assume bias=0 grid=10 block=32
// roofline: assume bias=1 grid=10 block=32
// COUNTS stated#1: fp32 == 0; read == 0
// COUNTS stated#2: fp32 == threads
__global__ void stated(float *x, const float *bias) {
  if (bias) x[I] += bias[I];
}

// roofline: assume grid=10 block=32
// COUNTS flag_not_given: accuracy == 'AEE'; 0 < fp32 < threads
__global__ void flag_not_given(float *x, bool scale) {
  float v = x[I];
  if (scale) v *= 2.0f;
  x[I] = v;
}

// A zero that rests on a guess is not exact either.
// roofline: assume grid=10 block=32
// COUNTS guessed_zero: accuracy == 'AAA'; fp32 == 0
__global__ void guessed_zero(float *x, int n) {
  for (int k = 100; k < n; ++k) x[k] += 1.0f;
}

// roofline: assume step=0 n=10 grid=1 block=1
// COUNTS endless: accuracy[0] == 'A'
__global__ void endless(float *x, int n, int step) {
  for (int k = 0; k < n; k += step) x[k] += 1.0f;
}

// roofline: assume cols=0 grid=1 block=32
// COUNTS divides_by_zero: accuracy == 'EEA'
__global__ void divides_by_zero(float *x, int cols) { x[I / cols] = 1.0f; }

__device__ float fib(int n, float x) { return n < 2 ? x : fib(n - 1, x) + fib(n - 2, x * 0.5f); }
// roofline: assume grid=1 block=32
// COUNTS recursive: accuracy == 'AAA'; bound == 'unknown'; 'recursive' in reason
__global__ void recursive(float *x) { x[I] = fib(30, x[I]); }

// roofline: assume n=9 grid=1 block=32
// COUNTS irreducible: fp32 == n*threads
__global__ void irreducible(float *x, int n) {
  float v = x[I];
  int k = 0;
  if (I & 1) goto second;
first:
  v *= 1.5f;
  if (++k >= n) goto done;
second:
  v += 2.0f;
  if (++k < n) goto first;
done:
  x[I] = v;
}

extern __shared__ int first_view[], second_view[];
// roofline: assume n=1000 grid=1 block=1
// COUNTS dynamic_arrays_alias: fp32 == 5
__global__ void dynamic_arrays_alias(float *x, int n) {
  first_view[0] = n;
  second_view[0] = 5;
  for (int k = 0; k < first_view[0]; ++k) x[k] += 1.0f;
}

__device__ int limit;
// roofline: assume limit=1000 grid=1 block=1
// COUNTS may_change_its_bound: accuracy[0] == 'A'
__global__ void may_change_its_bound(float *x, int **where) {
  **where = 3;
  for (int k = 0; k < limit; ++k) x[k] += 1.0f;
}

// roofline: assume scale=0.25 grid=40000 block=256
// COUNTS float_index: accuracy == 'EES'; near(unique_read, 4*threads*scale)
__global__ void float_index(const float *x, float *y, float scale) {
  y[I] = x[int(I * scale)] + x[int(I * scale) + 1];
}
