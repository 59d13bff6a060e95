// RUN: %clang %builtin --cuda-device-only -fno-discard-value-names -S -emit-llvm %s -o - \
// RUN:   | opt -load-pass-plugin=%build/lib/RooflinePasses.so -disable-output \
// RUN:     -passes='roofline<grid=4:1;block=256;n=1000;gpu=A100>' | FileCheck %s
// CHECK: "gpu": "A100-SXM-80GB"
// CHECK: "fp32": 1000
// CHECK: "bound": "memory"
__global__ void scale(float *x, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) x[i] *= 2.0f;
}
