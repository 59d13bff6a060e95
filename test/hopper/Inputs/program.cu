// Copies a matrix of 1000 by ROWS floats in tiles. Pairs of blocks are a cluster, whose first block also adds.
#include <cstdlib>
#include <cuda.h>
#include "ptx.cuh"

__global__ void copy(MAP from, MAP to, float *sums) {
  load(&from, blockIdx.x * 64, blockIdx.y * 32);
  store(&to, blockIdx.x * 64, blockIdx.y * 32);
  if (rank() == 0) sums[blockIdx.y * gridDim.x + blockIdx.x] += 1;
}

static CUtensorMap map_of(float *data, int rows) {
  void *encode;
  #if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault);
#else
  cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode, cudaEnableDefault);
#endif
  CUtensorMap map;
  cuuint64_t extents[] = {1000, cuuint64_t(rows)}, strides[] = {4096};
  cuuint32_t box[] = {64, 32}, steps[] = {1, 1};
  if (reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
          &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, data, extents, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
          CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
    std::exit(3);
  return map;
}

int main(int, char **words) {
  int rows = ROWS;
  float *x, *y, *sums;
  cudaMalloc(&x, 4096 * rows);
  cudaMalloc(&y, 4096 * rows);
  cudaMalloc(&sums, 1 << 20);
  cudaLaunchAttribute cluster;
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim.x = 2;
  cluster.val.clusterDim.y = 1;
  cluster.val.clusterDim.z = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(16, (rows + 31) / 32);
  config.blockDim = 1;
  config.attrs = &cluster;
  config.numAttrs = 1;
  return cudaLaunchKernelEx(&config, copy, map_of(x, rows), map_of(y, rows), sums);
}
