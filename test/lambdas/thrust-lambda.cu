// The user's lambda in a library's kernel is the user's kernel: 2 FLOPs and 24 bytes for each of
// 2^24 elements.
//
// REQUIRES: cuda
// RUN: roofline analyze %s --gpu A100 -- -std=c++17 | FileCheck %s
// CHECK: memory {{.*}} 33.6 MFLOP 403 MB

#include <thrust/execution_policy.h>
#include <thrust/transform.h>
void triad(double *a, const double *b, const double *c) {
  thrust::transform(thrust::device, b, b + (1 << 24), c, a, [] __host__ __device__(double x, double y) { return x + 3.0 * y; });
}
