// RUN: %check --cuda-gpu-arch=sm_90 %arg-disable=memory-bound %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// L2 moves 4 + 32 bytes an element at 10138 GB/s, DRAM 8 at 3350.
// roofline: assume n=4096 grid=128,512 block=32,8
__global__ void transpose(float *out, const float *in, int n) {
  int c = I, r = blockIdx.y * 8 + threadIdx.y;
  // CHECK: uncoalesced.cu:[[@LINE+2]]:18: warning: uncoalesced store to 'out': its stride between threads is 16384 bytes, so a warp uses 32 sectors where it needs 4; kernel 'transpose' would be about {{[0-9.]+}} times faster if fixed [roofline-uncoalesced]
  // CHECK-NEXT: note: this launch (n = 4096) is expected to take {{.*}} us on H100-SXM, and {{[45][0-9.]+}} us if fixed
  out[c * n + r] = in[r * n + c];
}

// Each block uses one float of a sector, so the load costs what the store does.
// roofline: assume n=4096 grid=16,4096 block=256
__global__ void transpose_by_loads(float *out, const float *in, int n) {
  // CHECK: uncoalesced.cu:[[@LINE+2]]:29: warning: uncoalesced load from 'in': its stride between threads is 16384 bytes, so a warp uses 32 sectors where it needs 4; kernel 'transpose_by_loads' would be about {{[0-9.]+}} times faster if fixed [roofline-uncoalesced]
  // CHECK-NEXT: note: this launch (n = 4096) is expected to take {{.*}} us on H100-SXM, and {{[45][0-9.]+}} us if fixed
  out[blockIdx.y * n + I] = in[I * n + blockIdx.y];
}

struct Particle { float mass, rest[7]; };
__device__ float mass(const Particle *all) {
  // CHECK: uncoalesced.cu:[[@LINE+2]]:17: warning: uncoalesced load from 'particles': its stride between threads is 32 bytes, {{.*}} kernel 'one_field' would be about {{[0-9.]+}} times faster if fixed
  // CHECK-NEXT: uncoalesced.cu:[[@LINE+3]]:73: note: called from here
  return all[I].mass;
}
__global__ void one_field(float *y, const Particle *particles) { y[I] = mass(particles); }

__global__ void row_per_thread(float *y, const float *a, int rows, int cols) {
  if (I >= rows) return;
  float sum = 0;
  // CHECK: uncoalesced.cu:[[@LINE+1]]:{{[0-9]+}}: warning: uncoalesced load from 'a'
  for (int k = 0; k < cols; ++k) sum += a[I * cols + k];
  y[I] = sum;
}

__global__ void broadcast(float *y, const float *x) { y[I] = x[blockIdx.x * 64]; }
__global__ void reversed(float *y, const float *x) { y[I] = x[I ^ 31]; }
__global__ void misaligned(float *y, const float *x) { y[I + 3] = x[I + 1]; }
__global__ void vectors(float4 *y, const float4 *x) {
  float4 v = x[I];
  y[I] = make_float4(v.w, v.z, v.y, v.x);
}
__global__ void whole_records(float *y, const float3 *x) { y[I] = x[I].x + x[I].y + x[I].z; }
__global__ void vector_update(float4 *y, float *sum) {
  float4 v = y[I];
  v.w = sum[I] = v.x + v.y + v.z + v.w;
  y[I] = v;
}
__global__ void pairs_on_data(int *y, const float *x) { y[I] = x[2 * I] < 1 && x[2 * I + 1] > 1; }
struct Bytes { char a, b, c, rest[13]; };
__global__ void table_of_unknown_size(Bytes *y, const Bytes *table, int kinds, int n) {
  extern __shared__ Bytes copy[];
  for (int k = threadIdx.x; k < kinds; k += blockDim.x) copy[k] = table[k];
  __syncthreads();
  if (I < n) y[blockIdx.x].a = copy[0].a;
}
__global__ void gather(float *y, const float *x, const int *at) { y[I] = x[at[I] * 64]; }
__global__ void butterfly(float *y, int span) {
  int low = I & (span - 1), at = ((I - low) << 2) + low;
  for (int k = 0; k < 4; ++k) y[at + k * span] = k;
}
__global__ void stride_nobody_gave(float *x, int n, int incx) { if (I < n) x[I * incx] = 0; }

// 16 bytes an element where 12 would do.
__global__ void slight(float *y, const float *x, const float *z) {
  // CHECK: uncoalesced.cu:[[@LINE+1]]:{{.*}} 'slight' would be about {{[0-9.]+}} times faster if fixed
  y[I] = x[2 * I] + z[I];
}
__global__ void slight_on_a_guess(float *y, const float *x, const float *z) {
  float v = x[2 * I] + z[I];
  if (v > 0) y[I] = v;
}

// roofline: assume grid=4 block=256
__global__ void too_small_to_matter(float *y) { y[I * 64] = 0; }

// roofline: assume grid=10000 block=256
__global__ void hidden_by_arithmetic(float *y) {
  float v = I;
  for (int k = 0; k < 10000; ++k) v = v * v + 1.0f;
  y[I * 8] = v;
}

// roofline: ignore=uncoalesced the layout is another program's
__global__ void ignored(float *y, const Particle *p) { y[I] = p[I].mass; }
