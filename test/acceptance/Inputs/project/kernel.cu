__device__ float pressure(float density);
__global__ void update(float *x) { x[threadIdx.x] = pressure(x[threadIdx.x]); }
