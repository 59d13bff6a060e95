// A whole program, whose sizes come from its command line: smooth [CELLS [STEPS]]
#include <stdio.h>
#include <stdlib.h>

__global__ void blur(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 0.25f * (in[i] + 2 * in[i + 1] + in[i + 2]);
}

__global__ void damp(float *out, const float *blurred, float rate, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = rate * blurred[i];
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000, steps = argc > 2 ? atoi(argv[2]) : 1;
  size_t bytes = (n + 2) * sizeof(float);
  float *host = (float *)calloc(1, bytes), *now, *next, *blurred;
  host[n / 2] = 1;
  cudaMalloc(&now, bytes);
  cudaMalloc(&next, bytes);
  cudaMalloc(&blurred, bytes);
  cudaMemcpy(now, host, bytes, cudaMemcpyHostToDevice);
  for (int step = 0; step < steps; ++step) {
    blur<<<(n + 255) / 256, 256>>>(blurred, now, n);
    damp<<<(n + 255) / 256, 256>>>(next + 1, blurred, 0.99f, n);
    float *old = now;
    now = next;
    next = old;
  }
  cudaMemcpy(host, now, bytes, cudaMemcpyDeviceToHost);
  printf("middle: %g\n", host[n / 2]);
}
