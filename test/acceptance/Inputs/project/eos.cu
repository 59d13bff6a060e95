__device__ float pressure(float density) { return 1.4f * density; }
