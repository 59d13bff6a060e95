#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void saxpy(int n, float a, const float *x, float *y) {
  if (I < n) y[I] += 0.1 * a * x[I] + 0.3;
}

// roofline: ignore=memory-bound runs once
__global__ void strided(float *y) { y[I * 8] *= 2; }

void run(float *x) { strided<<<65536, 256>>>(x); }
