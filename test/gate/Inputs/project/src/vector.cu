#include "common.cuh"

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = INDEX;
  if (i < n) y[i] = a * x[i] + y[i];
}

struct Particle { float mass, rest[7]; };
__global__ void masses(float *out, const Particle *all, int total) {
  if (INDEX < total) out[INDEX] = all[INDEX].mass;
}

// roofline: expect=compute
__global__ void iterate(float *z) {
  float v = z[INDEX];
  for (int k = 0; k < 1000; ++k) v = v * v + 0.25f;
  z[INDEX] = v;
}

void step(int size, float *x, float *y, Particle *all) {
  saxpy<<<(size + 255) / 256, 256>>>(size, 2.0f, x, y);
  masses<<<4096, 256>>>(x, all, 1 << 20);
  iterate<<<4096, 256>>>(x);
  scale<<<65536, 256>>>(x, 2.0f, 1 << 24);
}
