// The launch comes before the call that would allow its 64 KiB, so the GPU refuses it.
//
// RUN: %analyze %s --gpu A100 | FileCheck %s --implicit-check-not=roofline-invalid-launch
// CHECK: late-opt-in.cu:13:3: warning: kernel 'stage' {{.*}} [roofline-invalid-launch]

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

// A later round may be the first to launch.
static __global__ void retry(float *y) { y[threadIdx.x] = 0; }
void again(float *y, int rounds) {
  for (int i = 0; i < rounds; i++) {
    if (i > 0) retry<<<1, 256, 65536>>>(y);
    cudaFuncSetAttribute(retry, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  }
}
