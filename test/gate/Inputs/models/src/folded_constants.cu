__global__ void series(float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = y[i], v = 0;
#pragma unroll
  for (int k = 24; k >= 1; k--) v = v * x + 1.f / (k * k);
  y[i] = v;
}
void go(float *y) { series<<<1 << 18, 256>>>(y); }
