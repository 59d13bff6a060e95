#define I int i = blockIdx.x * blockDim.x + threadIdx.x
__global__ void sq(float *c, const float *a, const float *b) { I; c[i] = a[i] * b[i]; }
__global__ void shifted(float *c, const float *a, const float *b) { I; c[i] = b[i] - a[i]; }
__global__ void poly(float *c, const float *a, const float *b) { I; float v = a[i], w = b[i]; for (int k = 0; k < 100; k++) v = v * w + 1.f; c[i] = v; }
void go(float *c, float *a) {
  sq<<<1 << 18, 256>>>(c, a, a);
  shifted<<<1 << 18, 256>>>(c, a, a + 1);
  poly<<<1 << 18, 256>>>(c, a, a);
}
