// Model 1 did not define nvcc's macros.
#ifdef __NVCC__
__global__ void unseen(float *y) { y[(blockIdx.x * 256 + threadIdx.x) * 8] = 0; }
#define READS 4
#else
#define READS 1
#endif

__global__ void gather(float *y, const float *x) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < READS; ++k) sum += x[i + (k << 24)];
  y[i] = sum;
}

__global__ void steady(float *y, const float *x) {
  int j = blockIdx.x * 256 + threadIdx.x;
  y[j] = 2 * x[j];
}

// roofline: expect=memory
__global__ void iterate(float *z) {
  float v = z[blockIdx.x * 256 + threadIdx.x];
  for (int k = 0; k < 20 * READS * READS; ++k) v = v * v + 0.25f;
  z[blockIdx.x * 256 + threadIdx.x] = v;
}

void step(float *y, float *x) {
  gather<<<65536, 256>>>(y, x);
  steady<<<65536, 256>>>(y, x);
  iterate<<<65536, 256>>>(y);
}
