// Two FLOPs for every twelve bytes: no GPU can feed that from DRAM.
__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void run(const float *x, float *y) {
  int n = 1 << 26;
  saxpy<<<(n + 255) / 256, 256>>>(n, 2.0f, x, y);
}
