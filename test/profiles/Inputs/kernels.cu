// </script><b id="injected"> is only a comment.
__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

namespace ops {
template <typename T, int Times> __global__ void repeat(T *y) {
  T v = y[blockIdx.x * blockDim.x + threadIdx.x];
  for (int k = 0; k < Times; ++k) v = v * v + T(1);
  y[blockIdx.x * blockDim.x + threadIdx.x] = v;
}
} // namespace ops

__global__ void column(float *y, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i * 8];
}

__global__ void stride(float *y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] *= 2;
}

void run(int n, float *x, float *y, double *z) {
  saxpy<<<(n + 255) / 256, 256>>>(n, 2.0f, x, y);
  ops::repeat<float, 1000><<<4096, 256>>>(y);
  ops::repeat<double, 10><<<4096, 256>>>(z);
  column<<<65536, 256>>>(y, x);
  stride<<<64, 256>>>(y, n);
}
