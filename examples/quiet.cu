// Kernels that draw no warning.

// Compute-bound, whatever the number of bodies that the caller passes.
__global__ void potential(const float4 *bodies, float *energy, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 self = bodies[i];
  float sum = 0.0f;
  for (int j = 0; j < n; ++j) {
    float4 other = bodies[j];
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    sum += other.w * rsqrtf(dx * dx + dy * dy + dz * dz + 1e-6f);
  }
  energy[i] = sum;
}

// roofline: expect=memory
__global__ void scale(float *x, float by, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] *= by;
}
