#ifdef __NVCC__
#include "only_for_nvcc.h"
#endif
__global__ void fill(float *y) { y[threadIdx.x] = 0; }
