__global__ void in_system_header(float *x) { x[threadIdx.x] += 1.0f; }
