// The launch comes before the call that would allow its 64 KiB, so the GPU refuses it.
//
// XFAIL: *
// TODAY: stage memory
// RUN: %analyze %s --gpu A100 | FileCheck %s
// CHECK: [roofline-invalid-launch]

static __global__ void stage(float *y) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = y[threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = tile[threadIdx.x ^ 1];
}
void go(float *y) {
  stage<<<1, 256, 65536>>>(y);
  cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
}
