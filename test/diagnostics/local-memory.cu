// RUN: %check --cuda-gpu-arch=sm_90 %arg-disable=memory-bound,narrow-loads %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// roofline: assume n=32 grid=10000 block=256
__global__ void run_time_bound(float *y, int n) {
  float window[32], v = y[I];
  // CHECK: local-memory.cu:[[@LINE+1]]:41: warning: the per-thread array 'window' (128 bytes) is in local memory, not in registers, as this subscript is not known at compile time; kernel 'run_time_bound' would be about {{[0-9.]+}} times faster if fixed [roofline-local-memory]
  for (int k = 0; k < n; ++k) window[k] = v += 1.0f;
  for (int k = 0; k < n; ++k) v *= window[n - 1 - k];
  y[I] = v;
}

// roofline: assume grid=10000 block=256
__global__ void too_large(float *y) {
  float history[512], v = y[I];
  // CHECK: warning: the per-thread array 'history' (2048 bytes) is in local memory, not in registers, as it is too large
  for (int k = 0; k < 512; ++k) history[k] = v += 1.0f;
  for (int k = 0; k < 512; ++k) v *= history[511 - k];
  y[I] = v;
}

// roofline: assume grid=10000 block=256
__global__ void kept_rolled(float *y) {
  float window[32], v = y[I];
#pragma unroll 1
  // CHECK: local-memory.cu:[[@LINE+1]]:42: warning: the per-thread array 'window'
  for (int k = 0; k < 32; ++k) window[k] = v += 1.0f;
  for (int k = 0; k < 32; ++k) v *= window[31 - k];
  y[I] = v;
}

// The data decide where the inner loop stops, and so the subscript after it.
// roofline: assume n=100 grid=10000 block=256
__global__ void insertion(float *y, const float *x, int n) {
  float best[16] = {};
  for (int k = 0; k < n; ++k) {
    int at = 15;
    for (; at > 0 && best[at - 1] < x[k]; --at) best[at] = best[at - 1];
    // CHECK: local-memory.cu:[[@LINE+1]]:14: warning: the per-thread array 'best'
    best[at] = x[k];
  }
  y[I] = best[7];
}

// roofline: assume grid=10000 block=256
__global__ void unrolled(float *y) {
  float window[32], v = y[I];
  for (int k = 0; k < 32; ++k) window[k] = v += 1.0f;
  for (int k = 0; k < 32; ++k) v *= window[31 - k];
  y[I] = v;
}

// roofline: assume n=16 grid=10000 block=256
__global__ void clamped_bound(float *y, int n) {
  float window[16], v = y[I];
  if (n > 16) n = 16;
#pragma unroll
  for (int k = 0; k < n; ++k) window[k] = v += 1.0f;
#pragma unroll
  for (int k = 0; k < 16 && k < n; ++k) v *= window[15 - k];
  y[I] = v;
}

// roofline: assume n=4096 grid=1000 block=256
__global__ void huge(float *y, int n) {
  float history[4096], v = y[I];
  for (int k = 0; k < n; ++k) history[k] = v += 1.0f;
  for (int k = 0; k < n; ++k) v *= history[n - 1 - k];
  y[I] = v;
}

// roofline: assume grid=10000 block=256
__global__ void seldom_used(float *y, int pick) {
  float corners[2] = {y[I], 1.0f}, v = corners[pick & 1];
  for (int k = 0; k < 1000; ++k) v = v * v + 1.0f;
  y[I] = v;
}

// roofline: assume grid=10000 block=256
__global__ void work_list(int *y, const int *next) {
  int stack[200], depth = 0, sum = 0;
  for (int at = y[I]; at != 0; at = next[at]) stack[depth++] = at;
  while (depth > 0) sum = sum * 3 + stack[--depth];
  y[I] = sum;
}
