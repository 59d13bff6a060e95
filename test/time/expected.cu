// Expected times against what the hardware's own figures give. An A100 has 108 SMs at 1.41 GHz.
//
// RUN: %expect %s --builtin-headers --gpu A100
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// A long stream runs at 85% to 95% of the peak, and the causes add up.
// COUNTS stream: 0.85 < 32 * threads / 2039e9 / expected_seconds < 0.95; causes[0]['cause'] == 'dram'
// COUNTS stream: near(sum(each['seconds'] for each in causes), expected_seconds, 1e-9)
// COUNTS stream: minimum_seconds <= expected_range[0] < expected_seconds < expected_range[1]; 'at-limit' in advice
// roofline: assume grid=1000000 block=256
__global__ void stream(float4 *y, const float4 *x) { y[I] = x[I]; }

// Little's law: 108 warps with 128 bytes each in flight for 600 clocks.
// COUNTS starved: near(expected_seconds, n / (108 * 32) * 600 / 1.41e9, 0.25); causes[0]['cause'] == 'memory-latency'
// roofline: assume grid=108 block=32 n=34560000
__global__ void starved(float *y, const float *x, int n) {
  float sum = 0;
#pragma unroll 1
  for (int i = I; i < n; i += 108 * 32) sum += x[i];
  y[I] = sum;
}

// Eight loads in flight take an eighth of the waits, and then come their sums.
// COUNTS unrolled: 1 < expected_seconds / (n / (108 * 32) / 8 * 600 / 1.41e9) < 1.5
// roofline: assume grid=108 block=32 n=34560000
__global__ void unrolled(float *y, const float *x, int n) {
  float sum = 0;
#pragma unroll 8
  for (int i = I; i < n; i += 108 * 32) sum += x[i];
  y[I] = sum;
}

// A store that may overlap the next load keeps it from starting early.
// COUNTS aliased: expected_seconds > n / (108 * 32) * 600 / 1.41e9
// COUNTS restricted: expected_seconds < n / (108 * 32) * 600 / 1.41e9 / 2
// roofline: assume grid=108 block=32 n=34560000
__global__ void aliased(float *y, const float *x, int n) {
  for (int i = I; i < n; i += 108 * 32) y[i] = x[i];
}
// roofline: assume grid=108 block=32 n=34560000
__global__ void restricted(float *__restrict__ y, const float *__restrict__ x, int n) {
  for (int i = I; i < n; i += 108 * 32) y[i] = x[i];
}

// One warp on each scheduler waits at least 4 clocks for each FMA, and is not at any limit.
// COUNTS chain: 4 <= expected_seconds * 1.41e9 / (64 * n) < 7; causes[0]['cause'] == 'dependent-instructions'
// COUNTS chain: 'at-limit' not in advice
// roofline: assume grid=108 block=128 n=10000
__global__ void chain(float *y, int n) {
  float v = y[I];
  for (int k = 0; k < n; ++k)
    for (int j = 0; j < 64; ++j) v = v * v + 0.25f;
  y[I] = v;
}

// One address takes a lane a clock, but nvcc adds up a warp's integers first.
// COUNTS floats: near(expected_seconds, threads / 1.41e9, 0.05); causes[0]['cause'] == 'atomics'
// COUNTS integers: near(expected_seconds, warps / 1.41e9, 0.1)
// roofline: assume grid=100000 block=256
__global__ void floats(float *sum) { atomicAdd(sum, 1.f); }
// roofline: assume grid=100000 block=256
__global__ void integers(int *sum) { atomicAdd(sum, 1); }

// One lane in four does the work, so the warps take four times as long as the FLOPs need.
// COUNTS sparse: near(expected_seconds, 4 * compute_seconds, 0.25); causes[0]['cause'] == 'idle-lanes'
// roofline: assume grid=86400 block=256 n=1000
__global__ void sparse(double *y, int n) {
  if (threadIdx.x % 4) return;
  double v = y[I];
  for (int k = 0; k < n; ++k) v = v * v + 0.25;
  y[I] = v;
}

// The same sectors cost more as stores, since L2 takes each line as a request.
// COUNTS scatter: causes[0]['cause'] == 'l2'; expected_seconds > threads / (0.5 * 108 * 1.41e9)
// COUNTS gather: expected_seconds < threads / (0.5 * 108 * 1.41e9)
// roofline: assume grid=256,1024 block=32,8
__global__ void scatter(float *y, const float *x) {
  int row = blockIdx.y * 8 + threadIdx.y;
  y[I * 8192 + row] = x[row * 8192 + I];
}
// roofline: assume grid=256,1024 block=32,8
__global__ void gather(float *y, const float *x) {
  int row = blockIdx.y * 8 + threadIdx.y;
  y[row * 8192 + I] = x[I * 8192 + row];
}

// Static and dynamic shared memory, and 1 KiB for the block: 164 / (8 + 32 + 1).
// COUNTS both: occupancy['shared_bytes'] == 40960; occupancy['warps_per_sm'] == 4 * 8; occupancy['limited_by'] == 'shared'
// COUNTS both: occupancy['estimated']; dynamic_shared_bytes == 32768
__global__ void both(float *y) {
  __shared__ float fixed[2048];
  extern __shared__ float sized[];
  fixed[threadIdx.x] = sized[threadIdx.x] = y[I];
  __syncthreads();
  y[I] = fixed[threadIdx.x ^ 1] + sized[threadIdx.x ^ 2];
}
void launch(float *y) { both<<<1000, 256, 8192 * sizeof(float)>>>(y); }

// With a quarter of the warps, a stream is not at its limit.
// COUNTS commented: occupancy['warps_per_sm'] == 2 * 8; 'below-roof' in advice and 'at-limit' not in advice
// roofline: assume grid=100000 block=256 shared-bytes=80000
__global__ void commented(float *y) { y[I] += 1; }

// It has no verdict, but it takes a launch's time.
// COUNTS nothing: bound == 'unknown'; 1e-6 < expected_seconds < 4e-6
// roofline: assume grid=1 block=32
__global__ void nothing() {}

// COUNTS unseen: expected_seconds is None and expected_range is None; accuracy != 'EEE'
// roofline: assume grid=1000 block=256
__global__ void unseen(void (*work)()) { work(); }

// Loads that wait for each other, in a launch whose roof is the launch itself: fusing is no help.
// COUNTS chase: 'below-roof' in advice and 'fuse' not in advice; accuracy[0] == 'E'
// roofline: assume grid=108 block=256
__global__ void chase(int *out, const int *next) {
  int at = 0;
#pragma unroll 1
  for (int i = 0; i < 100; i++) at = next[at];
  out[I] = at;
}
