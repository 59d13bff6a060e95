// REQUIRES: cuda
// RUN: %expect %s --gpu H100
// RUN: %expect %s --gpu A100
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_load.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <mma.h>
namespace cg = cooperative_groups;
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// roofline: assume grid=1000 block=128
// COUNTS halves: fp16 == 6*threads; bf16 == 3*threads; fp32 == 0
__global__ void halves(__half2 *h, __nv_bfloat16 *b) {
  __half2 v = h[I];
  h[I] = __hfma2(v, v, v + v);
  __nv_bfloat16 w = b[I];
  b[I] = (w * w + w) - __float2bfloat16(3.0f);
}

// Storage is not arithmetic.
// roofline: assume grid=1000 block=128
// COUNTS narrow_storage: flops == {'fp32': threads}; read == 3*threads
__global__ void narrow_storage(const __nv_fp8_e4m3 *w, const __half *x, float *y) {
  y[I] = float(w[I]) * __half2float(x[I]);
}

// roofline: assume ld=4096 grid=100 block=32
// COUNTS fragments: tensor_fp16 == gx*2*32*8*16; read == gx*2*(32*16 + 16*8)
// COUNTS fragments: unique_read == 2*(gx*32*16 + 16*8); unique_write == gx*4*32*8
__global__ void fragments(const half *a, const half *b, float *c, int ld) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 32, 8, 16, half, col_major> fa;
  fragment<matrix_b, 32, 8, 16, half, row_major> fb;
  fragment<accumulator, 32, 8, 16, float> sum;
  fill_fragment(sum, 0.0f);
  load_matrix_sync(fa, a + 32 * blockIdx.x, ld);
  load_matrix_sync(fb, b, ld);
  mma_sync(sum, fa, fb, sum);
  store_matrix_sync(c + 8 * blockIdx.x, sum, ld, mem_row_major);
}

// roofline: assume grid=1000 block=128
// COUNTS groups: fp32 == 5*threads + threads//32; unique_read == 4*threads + 4
__global__ void groups(const float *x, float *total) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = cg::reduce(warp, x[cg::this_grid().thread_rank()], cg::plus<float>());
  if (warp.thread_rank() == 0) atomicAdd(total, sum);
}

// Only the lanes that have a partner add.
// roofline: assume grid=1000 block=32
// COUNTS with_cub: fp32 == 3*threads + gx*(31 + 30 + 28 + 24 + 16); unique_read == 16*threads
__global__ void with_cub(const float *x, float *sums) {
  float items[4];
  cub::LoadDirectStriped<32>(threadIdx.x, x + blockIdx.x * 128, items);
  __shared__ cub::WarpReduce<float>::TempStorage storage;
  float sum = cub::WarpReduce<float>(storage).Sum(items[0] + items[1] + items[2] + items[3]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// roofline: assume grid=1000 block=128
// COUNTS pipelined: read == unique_read == 16*threads; shared_write == 16*threads
__global__ void pipelined(const float4 *x, float *y) {
  __shared__ float4 stage[128];
  __pipeline_memcpy_async(stage + threadIdx.x, x + I, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  y[I] = stage[threadIdx.x].x;
}

// roofline: assume grid=1000 block=128
// COUNTS textured: accuracy == 'EAA'; read == 4*threads; bound == 'memory'
__global__ void textured(cudaTextureObject_t image, float *y) {
  y[I] = 2.0f * tex1Dfetch<float>(image, I);
}

// roofline: assume grid=1000 block=128
// COUNTS both_at_once: fp32 == 3*threads; local_read == 0
__global__ void both_at_once(float *x) {
  float s, c;
  sincosf(x[I], &s, &c);
  x[I] = s * c;
}
