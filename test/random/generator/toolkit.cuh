#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

__shared__ unsigned long long arrivals;

__device__ unsigned shared_address(const void *pointer) {
  return __cvta_generic_to_shared(pointer);
}
