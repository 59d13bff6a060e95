// A lambda's kernel should have the name of the function that holds the lambda.
//
// XFAIL: *
// TODAY: run<(lambda
// RUN: %analyze %s --gpu A100 | FileCheck %s
// CHECK: {{^}}scale{{.*}} memory
// CHECK: {{^}}triad{{.*}} memory

template <class F> __global__ void run(int n, F f) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) f(i); }
template <class F> void each(int n, F f) { run<<<(n + 255) / 256, 256>>>(n, f); }
void scale(int n, double *a, double *b) { each(n, [=] __device__(int i) { a[i] = 3.0 * b[i]; }); }
void triad(int n, double *a, double *b, double *c) {
  each(n, [=] __device__(int i) { a[i] = b[i] + 3.0 * c[i]; });
}
