#include "scale.cuh"

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// roofline: expect=memory
__global__ void gather(int n, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i * 1];
}

void run(const float *x, float *y) {
  int n = 1 << 24;
  saxpy<<<n / 256, 256>>>(n, 2.0f, x, y);
  gather<<<n / 256, 256>>>(n, x, y);
  scale<float><<<n / 256, 256>>>(y, n);
}
