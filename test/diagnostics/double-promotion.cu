// RUN: %check --cuda-gpu-arch=sm_86 %arg-disable=memory-bound %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// With its fix-its applied, the file compiles, and only what has none is left.
// RUN: cp %s %t.cu && %check --cuda-gpu-arch=sm_86 %arg-disable=memory-bound --cuda-device-only -Xclang -fixit %t.cu
// RUN: FileCheck %s --check-prefix=FIXED --match-full-lines < %t.cu
// RUN: %check --cuda-gpu-arch=sm_86 %arg-disable=memory-bound %t.cu 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LEFT --implicit-check-not=warning:
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define PI 3.14159265358979
#define DAMP(v) (0.9 * (v))
constexpr double Gravity = 9.81;
using real = float;

__global__ void literals(float *v, const float *g) {
  // 35.6 TFLOP/s of fp32, and 0.278 T conversions/s for the three FLOPs' three.
  // CHECK: double-promotion.cu:[[@LINE+2]]:10: warning: '0.999' makes this float expression double, which is 128 times slower on RTX-3090; kernel 'literals' would be about {{[0-9.]+}} times faster if fixed [roofline-double-promotion]
  // FIXED: v[I] = 0.999f * v[I] + 0.001f * g[I];
  v[I] = 0.999 * v[I] + 0.001 * g[I];
}

__global__ void choice(float *y, const float *x, int n) {
  float s = y[I], v = x[I];
  for (int k = 0; k < 64; ++k)
    // CHECK: double-promotion.cu:[[@LINE+2]]:28: warning: '0.0' makes {{.*}}; kernel 'choice' would be about {{[0-9.]+}} times faster if fixed
    // FIXED: s += (k ^ I) & 1 ? v : 0.0f;
    s += (k ^ I) & 1 ? v : 0.0;
  y[I] = s;
}

__global__ void power(float *y, float b) {
  // CHECK: double-promotion.cu:[[@LINE+2]]:20: warning: '2.0' makes
  // FIXED: y[I] = pow(y[I], 2.0f * b);
  y[I] = pow(y[I], 2.0 * b);
}

__global__ void constants(float *y) {
  // CHECK: double-promotion.cu:[[@LINE+2]]:17: warning: 'PI' makes
  // FIXED: y[I] = y[I] * float(PI) + float(Gravity) * y[I] * (float(1.0 - 0.999));
  y[I] = y[I] * PI + Gravity * y[I] * (1.0 - 0.999);
}

__global__ void deduced(float *y) {
  // CHECK: double-promotion.cu:[[@LINE+2]]:17: warning: '0.1' makes
  // FIXED: auto scaled = 0.1f * y[I];
  auto scaled = 0.1 * y[I];
  y[I] = scaled * scaled + 1.0f;
}

__global__ void aliased(real *y) {
  // CHECK: double-promotion.cu:[[@LINE+2]]:10: warning: '0.1' makes
  // FIXED: y[I] = real(0.1) * y[I];
  y[I] = 0.1 * y[I];
}

template <class T> __device__ T tenth(T v) {
  // CHECK: double-promotion.cu:[[@LINE+2]]:14: warning: '0.1' makes
  // FIXED: return v * T(0.1);
  return v * 0.1;
}
__global__ void caller(float *y) { y[I] = tenth(y[I]); }
__global__ void second_caller(float *y) { y[I] = tenth(y[I]); }
__global__ void double_caller(double *y) { y[I] = tenth(y[I]); }

__global__ void lambda(float *y) {
  // CHECK: double-promotion.cu:[[@LINE+2]]:41: warning: '0.3' makes
  // FIXED: auto scale = [](float v) { return v * 0.3f + 0.7f; };
  auto scale = [](float v) { return v * 0.3 + 0.7; };
  y[I] = scale(y[I]);
}

__global__ void shuffled(float *y) {
  // CHECK: double-promotion.cu:[[@LINE+2]]:38: warning: '0.1' makes
  // FIXED: y[I] = __shfl_xor_sync(~0u, y[I] * 0.1f, 1);
  y[I] = __shfl_xor_sync(~0u, y[I] * 0.1, 1);
}

// The macro may serve doubles too, so there is no fix-it.
// CHECK: double-promotion.cu:[[@LINE+2]]:45: warning: '0.9' makes
// LEFT: warning: '0.9' makes
__global__ void in_macro(float *y) { y[I] = DAMP(y[I]); }

__global__ void initialiser(float *y) { float x = 0.5; y[I] = y[I] * x; }
__global__ void inside_sinf(float *y) { y[I] = sinf(y[I]) + powf(y[I], 2.5); }
__global__ void runs_in_float(float *y) { y[I] = y[I] > 0.0 ? 0.5 * y[I] : 1.0 / y[I]; }
__global__ void all_double(double *y, const float *x) { y[I] = 0.1 * x[I] + y[I]; }
__global__ void cast(float *y) { y[I] = (double)y[I] * 0.1; }
__global__ void parameter(float *y, double scale) { y[I] = y[I] * scale * 0.1; }
__global__ void integers(int *y) { y[I] = y[I] * 0.3; }
__global__ void subscript(int *y, const float *x) { y[I] = I * 0.7 + x[I]; }
__global__ void rounding(float *y) { y[I] = (y[I] + 6755399441055744.0) - 6755399441055744.0; }
__global__ void beyond_float(float *y) { y[I] = y[I] * 1e300 * 1e-300; }
__global__ void accumulator(float *y, const float *x) {
  double sum = 0.0;
  for (int k = 0; k < 64; ++k) sum += 0.1 * x[k];
  y[I] = sum;
}
__global__ void once_before_a_long_loop(float *y) {
  float v = y[I] * 0.1;
  for (int k = 0; k < 100000; ++k) v = v * v + 1.0f;
  y[I] = v;
}
