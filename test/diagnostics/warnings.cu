// RUN: %check --cuda-gpu-arch=sm_90 -isystem %S/Inputs %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <library.cuh>
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: warnings.cu:[[@LINE+3]]:17: warning: kernel 'saxpy' is memory-bound on H100-SXM: 0.17 FLOP/byte, fp32 ridge is 20; nothing to gain unless it moves fewer bytes [roofline-memory-bound]
// CHECK-NEXT: warnings.cu:[[@LINE+5]]:{{[0-9]+}}: note: this launch (n = 67108864) does 134 MFLOP over 805 MB: at least 240 us from a cold cache
// CHECK-NEXT: warnings.cu:[[@LINE+1]]:17: note: if that is intended, add '// roofline: expect=memory'
__global__ void saxpy(int n, float a, const float *x, float *y) {
  if (I < n) y[I] += a * x[I];
}
void run(float *x, float *y) { saxpy<<<1 << 18, 256>>>(1 << 26, 2.0f, x, y); }

// CHECK: warnings.cu:[[@LINE+1]]:36: warning: kernel 'twice<double>' is memory-bound
template <class T> __global__ void twice(T *x) { x[I] *= 2; }
template __global__ void twice(double *);
template __global__ void twice(float *);

__device__ float heavy(float v) {
  for (int k = 0; k < 1000; ++k) v = v * v + 1.0f;
  return v;
}
__global__ void computes(float *x) { x[I] = heavy(x[I]); }
__global__ void copies(float *x, const float *y) { x[I] = y[I]; }
__global__ void integers(int *x) { x[I] += 1; }
__global__ void empty() {}

// roofline: expect=memory
/// Other comments may stand between.
template <int N>
static __global__ void expected(float *x) { x[I] += N; }
template __global__ void expected<1>(float *);

// roofline: expect=memory
__global__ void declared(float *x);
__global__ void declared(float *x) { x[I] += 1.0f; }

/* roofline: ignore=roofline-memory-bound it runs once */
extern "C" __global__ void ignored(float *x) { x[I] += 1.0f; }

// roofline: expect=compute
template <class T> __global__ void never_instantiated(T *x) {}

// CHECK: warnings.cu:[[@LINE+3]]:17: warning: kernel 'grew' is compute-bound on H100-SXM: 250 FLOP/byte, fp32 ridge is 20, but it is expected to be memory-bound [roofline-unexpected-bound]
// CHECK: warnings.cu:[[@LINE+1]]:14: note: the expectation is here
// roofline: expect=memory
__global__ void grew(float *x) { x[I] = heavy(x[I]); }

// CHECK: warning: kernel 'shrank' is memory-bound {{.*}} expected to be compute-bound [roofline-unexpected-bound]
// roofline: expect=compute
__global__ void shrank(float *x) { x[I] += 1.0f; }
