__global__ void gemm(const float *a, const float *b, float *c, int n) {
  volatile int t = threadIdx.x;
  float s = 0;
  for (int k = 0; k < n; k++)
    s += a[blockIdx.y * n + k] * b[k * n + blockIdx.x * 256 + t];
  c[blockIdx.y * n + blockIdx.x * 256 + t] = s;
}
void run(float *a, float *b, float *c) { gemm<<<dim3(4, 1024), 256>>>(a, b, c, 1024); }
