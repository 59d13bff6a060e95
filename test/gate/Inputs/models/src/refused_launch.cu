#define BODY (float *y, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] *= 2; }
__global__ void smem BODY
__global__ void __launch_bounds__(128) bounds BODY
__global__ void block BODY
__global__ void grid_y BODY
void go(float *y) {
  smem<<<4, 256, 1 << 20>>>(y, 1024);
  bounds<<<4, 256>>>(y, 1024);
  block<<<4, 2048>>>(y, 8192);
  grid_y<<<dim3(1, 100000), 256>>>(y, 256);
}
