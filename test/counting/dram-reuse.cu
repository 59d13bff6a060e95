// RUN: %expect %s --builtin-headers --gpu RTX3080
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// An index that trails the counter reaches the same 600 elements.
// COUNTS trailing: read == 8 * 600 * threads; unique_read == 4 * 600
// roofline: assume grid=1000 block=256
__global__ void trailing(float *y, const float *ring) {
  float sum = 0;
  for (int j = 0, k = 599; j < 600; k = j++) sum += ring[j] * ring[k];
  y[I] = sum;
}

// What a thread has just written is still in L2; what it updates in place is not.
// COUNTS rereads_own: dram == 4 * 2 * threads + 4 * threads
// COUNTS updates: dram == 4 * 3 * threads
// roofline: assume grid=100000 block=256
__global__ void rereads_own(float *y, float *z, const float *x) {
  y[I] = x[I];
  z[I] = 1;
  y[I] += z[I];
}
// roofline: assume grid=100000 block=256 n=25600000 adds=1
__global__ void updates(float *y, const float *x, int n, int adds) {
  for (int i = I; i < n; i += gridDim.x * blockDim.x) y[i] = (adds ? y[i] : 0) + x[i];
}

// A length from data cuts off half of each row's sectors; a mask leaves none out.
// COUNTS cut: near(dram, 6 * threads, 0.01); accuracy != 'EEE'
// COUNTS masked: near(dram, 9 * threads, 0.01); accuracy != 'EEE'
// roofline: assume grid=100000 block=256
__global__ void cut(float *y, const float *x, const int *length) {
  y[I] = int(threadIdx.x) >= length[blockIdx.x] ? 0 : x[I];
}
// roofline: assume grid=100000 block=256
__global__ void masked(float *y, const float *x, const char *mask) { y[I] = mask[I] ? x[I] : 0; }

// Gathered records of 128 bytes fill their sectors.
// COUNTS records: dram <= (4 + 128 + 32 + 4) * threads; accuracy != 'EEE'
// roofline: assume grid=10000 block=256
__global__ void records(float *y, const float *table, const int *at) {
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += table[at[I] * 32 + k];
  y[I] = sum;
}
