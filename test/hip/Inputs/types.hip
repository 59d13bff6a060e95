#define HIP_TEMPLATE_KERNEL_LAUNCH
#include <hip/hip_runtime.h>
#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>

#define I (blockIdx.x * blockDim.x + threadIdx.x)

// COUNTS pairs: fp16 == 4 * threads, read == 8 * threads
// roofline: assume grid=1024 block=256
__global__ void pairs(half2 *y, const half2 *x) { y[I] = __hmax2(__hfma2(x[I], x[I], y[I]), __float2half2_rn(0)); }

// CDNA has no bf16 arithmetic outside its matrix cores.
// COUNTS brain: fp32 == 2 * threads, bf16 == 0, read == 8 * threads
// roofline: assume grid=1024 block=256
__global__ void brain(__hip_bfloat162 *y, const __hip_bfloat162 *x) { y[I] += x[I]; }

// COUNTS narrow: fp32 == 4 * threads, read == 16 * threads, write == 4 * threads
// roofline: assume grid=1024 block=256
__global__ void narrow(__hip_fp8x4_e4m3_fnuz *y, const float4 *x, float by) { y[I] = __hip_fp8x4_e4m3_fnuz(x[I] * by); }

// COUNTS turn: fp64 == 6 * threads, read == 32 * threads
// roofline: assume grid=1024 block=256
__global__ void turn(hipDoubleComplex *y, const hipDoubleComplex *x) { y[I] = hipCmul(y[I], x[I]); }

// AMD's back end divides with five fused operations, a v_div_fmas and a product.
// COUNTS divide: fp32 == threads, machine["fp32"] == 13 * threads
// roofline: assume grid=1024 block=256
__global__ void divide(float *y, const float *x) { y[I] /= x[I]; }

// COUNTS fill: write == 4 * 300 * 64
template <int, int> __global__ void fill(float *y) { y[I] = 0; }
void run(float *y) { hipLaunchKernelGGL(fill<1, 2>, dim3(300), dim3(64), 0, hipStreamDefault, y); }
