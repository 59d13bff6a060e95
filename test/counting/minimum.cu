// RUN: %expect %s --builtin-headers --gpu H100
// An H100 has 50 MiB of L2, and moves 3350 GB/s at DRAM and 10138 at L2.
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// COUNTS stream: near(minimum_seconds, 12 * threads / 3350e9, 1e-6)
// roofline: assume grid=262144 block=256
__global__ void stream(float *y, const float *x) { y[I] += x[I]; }

// COUNTS fill: near(roofs[0]['seconds'], write / 3350e9, 1e-6); near(minimum_seconds, write / 10138e9, 1e-6)
// roofline: assume grid=8192 block=256
__global__ void fill(float4 *x) { x[I] = make_float4(1, 1, 1, 1); }

// COUNTS large_fill: near(minimum_seconds, (write - 50 * 2**20) / (0.95 * 3350e9), 1e-6)
// roofline: assume grid=32768 block=256
__global__ void large_fill(float4 *x) { x[I] = make_float4(1, 1, 1, 1); }

// COUNTS in_place: near(minimum_seconds, 8 * n / 3350e9, 1e-6)
// roofline: assume grid=1056 block=256 n=268435456
__global__ void in_place(float *x, int n) {
  for (int i = I; i < n; i += gridDim.x * blockDim.x) x[i] *= 2;
}

// What y holds was written by the kernel itself.
// COUNTS own_writes: dram == 8 * threads; near(minimum_seconds, 8 * threads / 3350e9, 1e-6)
// roofline: assume grid=1048576 block=256 times=2
__global__ void own_writes(int *y, const int *x, int times) {
  for (int k = 0; k < times; ++k) y[I] = (k == 0 ? x[I] : y[I]) + 1;
}

// The loop may run once.
// COUNTS on_data: accuracy[0] == 'A'; limiter == 'compute'; near(minimum_seconds, 8 * threads / 3350e9, 1e-6)
// roofline: assume grid=1048576 block=256
__global__ void on_data(double *y, const int *steps) {
  double v = I;
  int n = steps[I];
  for (int k = 0; k < n; ++k)
    for (int j = 0; j < 32; ++j) v = v * v + 1;
  ((float *)y)[I] = v;
}

// Every block may ask for the same row.
// COUNTS lookup: accuracy[2] == 'A'; dram >= 8 * threads; minimum_seconds < 1.01 * 4 * threads / 3350e9
// roofline: assume grid=1048576 block=256
__global__ void lookup(float *y, const float *table, const int *row) {
  y[I] = table[row[blockIdx.x] * 256L + threadIdx.x];
}

// COUNTS records: limiter == 'l2'; minimum_seconds < 1.01 * write / 3350e9
// roofline: assume grid=262144 block=256
__global__ void records(float *y) {
  for (int k = 0; k < 7; ++k) y[7 * I + k] = k;
}

// COUNTS hash: accuracy[0] == 'E'; limiter == 'issue'; near(minimum_seconds, roofs[0]['seconds'] / 2, 1e-3)
// roofline: assume grid=65536 block=256
__global__ void hash(unsigned *y) {
  unsigned v = I;
  for (int k = 0; k < 200; ++k) v = (v ^ (v >> 7) ^ k) + (v & 99);
  y[I] = v;
}
