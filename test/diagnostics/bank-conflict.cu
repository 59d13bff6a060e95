// RUN: %check --cuda-gpu-arch=sm_90 %arg-disable=memory-bound %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#define AT(i, j) ((blockIdx.x * 32 + (i)) * 32 + (j))

// 33 wavefronts a warp at one a clock on 132 SMs, against 256 bytes at 3350 GB/s.
// roofline: assume grid=16384 block=32,32
__global__ void square(float *out, const float *in) {
  __shared__ float tile[32][32];
  int c = threadIdx.x, r = threadIdx.y;
  tile[r][c] = in[AT(r, c)];
  __syncthreads();
  // CHECK: bank-conflict.cu:[[@LINE+1]]:19: warning: 32-way bank conflict in the load from 'tile': its stride between threads is 128 bytes; kernel 'square' would be about {{[0-9.]+}} times faster if fixed [roofline-bank-conflict]
  out[AT(r, c)] = tile[c][r];
}

// roofline: assume grid=16384 block=32,32
__global__ void padded(float *out, const float *in) {
  __shared__ float tile[32][33];
  int c = threadIdx.x, r = threadIdx.y;
  tile[r][c] = in[AT(r, c)];
  __syncthreads();
  out[AT(r, c)] = tile[c][r];
}

// roofline: assume grid=16384 block=32,32
__global__ void swizzled(float *out, const float *in) {
  __shared__ float tile[32][32];
  int c = threadIdx.x, r = threadIdx.y;
  tile[r][c ^ r] = in[AT(r, c)];
  __syncthreads();
  out[AT(r, c)] = tile[c][r ^ c];
}

// roofline: assume grid=16384 block=32,32
__global__ void badly_swizzled(float *out, const float *in) {
  __shared__ float tile[32][32];
  int c = threadIdx.x, r = threadIdx.y;
  tile[r][c ^ (r & 1)] = in[AT(r, c)];
  __syncthreads();
  // CHECK: bank-conflict.cu:[[@LINE+1]]:19: warning: 16-way bank conflict in the load from 'tile'
  out[AT(r, c)] = tile[c][r ^ (c & 1)];
}

// roofline: assume grid=16384 block=32,32
__global__ void broadcast(float *out, const float *in) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[AT(threadIdx.y, threadIdx.x)];
  __syncthreads();
  out[AT(threadIdx.y, threadIdx.x)] = tile[threadIdx.y][0];
}

// roofline: assume grid=16384 block=32,32
__global__ void two_way_under_dram(float *out, const float *in) {
  __shared__ float tile[2048];
  int t = threadIdx.y * 32 + threadIdx.x;
  tile[2 * t] = in[AT(0, t)];
  __syncthreads();
  out[AT(0, t)] = tile[2046 - 2 * t];
}

// roofline: assume grid=16384 block=32,32
__global__ void pitch_nobody_gave(float *out, const float *in, int pitch) {
  extern __shared__ float rows[];
  int c = threadIdx.x, r = threadIdx.y;
  rows[r * pitch + c] = in[AT(r, c)] + out[r * pitch];
  __syncthreads();
  out[AT(r, c)] = rows[c * pitch + r];
}

// roofline: assume grid=16384 block=1024
__global__ void histogram(int *out, const unsigned char *in) {
  __shared__ int bins[256 * 32];
  atomicAdd(&bins[in[AT(0, threadIdx.x)] * 32], 1);
  __syncthreads();
  out[AT(0, threadIdx.x)] = bins[threadIdx.x];
}

// Which buffer is in use is not followed, but it is the same for all lanes.
// roofline: assume grid=1024 block=64 n=64
__global__ void double_buffered(float *out, const float *in, int n) {
  __shared__ float tiles[2][64 * 32];
  int t = threadIdx.x, b = 0;
  float sum = in[t];
  for (int i = 0; i < 16 * n; i += 16) {
    tiles[(b + 1) & 1][t] = sum;
    __syncthreads();
    // CHECK: bank-conflict.cu:[[@LINE+1]]:12: warning: 32-way bank conflict in the load from 'tiles'
    sum += tiles[(b + 1) & 1][t * 32];
    b = (b + 1) & 1;
  }
  out[blockIdx.x * 64 + t] = sum + tiles[b][t];
}
