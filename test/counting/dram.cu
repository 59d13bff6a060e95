// RUN: %expect %s --builtin-headers --gpu RTX3080
// The RTX 3080 has 5 MiB of L2 and holds 68 * 1536 threads.
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// roofline: assume w=4096 grid=16,4096 block=256
// COUNTS neighbours_stay: dram == unique_read + unique_write
__global__ void neighbours_stay(const float *in, float *out, int w) {
  size_t i = size_t(blockIdx.y) * w + I;
  out[i] = in[i] + in[i + w] + in[i + 2 * w];
}

// roofline: assume n=4194304 grid=16384,10 block=256
// COUNTS shared_by_distant_blocks: unique_read == 4*n; near(dram, 10*8*n)
__global__ void shared_by_distant_blocks(const float *in, float *out, int n) {
  out[size_t(blockIdx.y) * n + I] = 2.0f * in[I];
}

// roofline: assume cols=65536 grid=4096 block=256
// roofline: assume cols=1024 grid=262144 block=256
// COUNTS two_passes#1: near(dram, 12*gx*cols)
// COUNTS two_passes#2: dram == 8*gx*cols
__global__ void two_passes(const float *in, float *out, int cols) {
  size_t row = size_t(blockIdx.x) * cols;
  float top = 0.0f;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) top = fmaxf(top, in[row + c]);
  for (int c = threadIdx.x; c < cols; c += blockDim.x) out[row + c] = in[row + c] - top;
}

// roofline: assume pick=3 grid=10000 block=256
// COUNTS spills: local_write == 800*threads; near(dram, 808*threads)
__global__ void spills(float *x, int pick) {
  float table[200];
  for (int k = 0; k < 200; ++k) table[k] = x[I] * k;
  x[I] = table[pick];
}

// roofline: assume grid=10000 block=256
// COUNTS stays_in_registers: local_write == 0; dram == 8*threads
__global__ void stays_in_registers(float *x) {
  float table[64], sum = 0.0f;
  for (int k = 0; k < 64; ++k) table[k] = x[I] * k;
  for (int k = 0; k < 64; ++k) sum += table[63 - k];
  x[I] = sum;
}

// roofline: assume n=100000000 grid=100000 block=256
// COUNTS hashed: accuracy == 'EES'; near(dram, (32 + 4)*threads)
__global__ void hashed(const float *table, float *out, unsigned n) {
  unsigned h = I * 0x9e3779b1u;
  h ^= h >> 15;
  out[I] = table[h * 0x85ebca6bu % n];
}

// roofline: assume n=4096 grid=128,128 block=32,32
// COUNTS near_the_ridge: bound == 'depends'; 'stays in cache' in reason; dram > 10*unique_read
__global__ void near_the_ridge(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.y * 32 + threadIdx.y;
  float sum = 0.0f;
  for (int k = 0; k < n; ++k) sum += 0.5f * a[row * n + k] * b[k * n + I] + 1.0f;
  c[row * n + I] = sum;
}
