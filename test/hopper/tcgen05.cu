// The instruction descriptor gives m, n and the operands' types, and the kind gives k.
//
// REQUIRES: llvm-22
// RUN: %expect %s --builtin-headers --gpu B200
#include "Inputs/ptx.cuh"

#define MMA(modifiers, a, descriptor, more) \
  if (elected()) asm volatile("tcgen05.mma." modifiers " [%0], " a ", %1, %2, " more "1;" ::"r"(0), "l"(0ull), "r"(descriptor))
constexpr __device__ unsigned shape(unsigned m, unsigned n) { return n / 8 << 17 | m / 16 << 24; }
constexpr __device__ unsigned types(unsigned sums, unsigned operands) { return sums << 4 | operands << 7 | operands << 10; }

// COUNTS f16: tensor_fp16 == gx * 2 * 128 * 256 * 16; shared_read == gx * 2 * 16 * (128 + 256)
__global__ void f16() { MMA("cta_group::1.kind::f16", "%1", types(1, 0) | shape(128, 256), ""); }
// COUNTS tf32: tensor_tf32 == gx * 2 * 64 * 24 * 8
__global__ void tf32() { MMA("cta_group::1.kind::tf32", "%1", types(1, 2) | shape(64, 24), ""); }
// COUNTS i8: tensor_int8 == gx * 2 * 128 * 64 * 32
__global__ void i8() { MMA("cta_group::1.kind::i8", "%1", types(2, 1) | shape(128, 64), ""); }
// COUNTS from_tensor_memory: tensor_fp8 == gx * 2 * 128 * 64 * 32; shared_read == gx * 32 * 64
__global__ void from_tensor_memory() { MMA("cta_group::1.kind::f8f6f4", "[%0]", types(1, 0) | shape(128, 64), ""); }
// Each block of a pair holds half of each operand.
// COUNTS pair: tensor_bf16 == gx // 2 * 2 * 256 * 256 * 16; shared_read == gx // 2 * 2 * 16 * (256 + 256)
__global__ void __cluster_dims__(2) pair() {
  if (blockIdx.x % 2 == 0) MMA("cta_group::2.kind::f16", "%1", types(1, 1) | shape(256, 256), "");
}
// COUNTS scaled_fp8: tensor_fp8 == gx * 2 * 128 * 128 * 32
__global__ void scaled_fp8() { MMA("cta_group::1.kind::mxf8f6f4.block_scale", "%1", 1 << 23 | shape(128, 128), "[%0], [%0], "); }
// The descriptor is made at run time.
// COUNTS scaled_fp4: tensor_fp4 == sum(2 * 128 * (b % 8 + 1) * 16 * 64 for b in range(gx))
__global__ void scaled_fp4() {
  MMA("cta_group::1.kind::mxf4.block_scale", "%1", types(0, 1) | 1 << 23 | shape(128, (blockIdx.x % 8 + 1) * 16), "[%0], [%0], ");
}
// An operand is part of the opcode.
// COUNTS numbered: tensor_fp16 == gx * 2 * 128 * 256 * 16
// roofline: assume grid=148 block=1
__global__ void numbered() {
  asm volatile("tcgen05.mma.cta_group::%3.kind::f16 [%0], %1, %1, %2, 1;" ::"r"(0), "l"(0ull), "r"(shape(128, 256)), "n"(1));
}
// COUNTS hoppers: tensor_fp16 == 2 * 64 * 8 * 16; bound == 'unknown'; 'wgmma' in reason; expected_seconds is None
// roofline: assume grid=1 block=128
__global__ void hoppers() { asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {d}, a, b, p, 1, 1;"); }
// COUNTS from_data: accuracy[0] != 'E'
__global__ void from_data(const unsigned *descriptor) { MMA("cta_group::1.kind::f16", "%1", *descriptor, ""); }

void go(unsigned *descriptor) {
  f16<<<148, 32>>>();
  tf32<<<148, 32>>>();
  i8<<<148, 32>>>();
  from_tensor_memory<<<148, 32>>>();
  pair<<<148, 32>>>();
  scaled_fp8<<<148, 32>>>();
  scaled_fp4<<<148, 32>>>();
  from_data<<<148, 32>>>(descriptor);
}
