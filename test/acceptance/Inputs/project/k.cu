__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
  int n = 1 << 20;
  float *x, *y;
  cudaMalloc(&x, 4 * n);
  cudaMalloc(&y, 4 * n);
  saxpy<<<n / 256, 256>>>(n, 2, x, y);
}
