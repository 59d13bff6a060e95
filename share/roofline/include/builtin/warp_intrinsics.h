// Barriers, shuffles and votes. __syncthreads is built into clang.
#pragma once

#include "qualifiers.h"

// Clang's builtins for these need a PTX version that it only selects when it
// finds a toolkit, so the LLVM intrinsics are named directly.
__device__ void
__roofline_syncwarp(unsigned) __asm__("llvm.nvvm.bar.warp.sync");
__device__ unsigned __roofline_activemask() __asm__("llvm.nvvm.activemask");
__device__ unsigned
__roofline_ballot(unsigned, bool) __asm__("llvm.nvvm.vote.ballot.sync");

__ROOFLINE_DEVICE void __syncwarp(unsigned __mask = ~0u) {
  __roofline_syncwarp(__mask);
}
__ROOFLINE_DEVICE unsigned __activemask() { return __roofline_activemask(); }
__ROOFLINE_DEVICE unsigned __ballot_sync(unsigned __mask, int __vote) {
  return __roofline_ballot(__mask, __vote);
}
__ROOFLINE_DEVICE int __any_sync(unsigned __mask, int __vote) {
  return __ballot_sync(__mask, __vote) != 0;
}
__ROOFLINE_DEVICE int __all_sync(unsigned __mask, int __vote) {
  return __ballot_sync(__mask, !__vote) == 0;
}
__ROOFLINE_DEVICE int __syncthreads_count(int __vote) {
  return __nvvm_bar0_popc(__vote);
}
__ROOFLINE_DEVICE int __syncthreads_and(int __vote) {
  return __nvvm_bar0_and(__vote);
}
__ROOFLINE_DEVICE int __syncthreads_or(int __vote) {
  return __nvvm_bar0_or(__vote);
}

// PTX packs the segment width and the lane to clamp at into the last operand.
#define __ROOFLINE_SHUFFLE_32(Name, T, Intrinsic, ClampLane)                   \
  __device__ T __roofline##Name(unsigned, T, int, int) __asm__(Intrinsic);     \
  __ROOFLINE_DEVICE T Name(unsigned __mask, T __v, int __lane,                 \
                           int __width = 32) {                                 \
    return __roofline##Name(__mask, __v, __lane,                               \
                            (32 - __width) << 8 | ClampLane);                  \
  }
#define __ROOFLINE_SHUFFLE_64(Name, T)                                         \
  __ROOFLINE_DEVICE T Name(unsigned __mask, T __v, int __lane,                 \
                           int __width = 32) {                                 \
    auto __bits = __builtin_bit_cast(unsigned long long, __v);                 \
    unsigned long long __low =                                                 \
        Name(__mask, unsigned(__bits), __lane, __width);                       \
    unsigned long long __high =                                                \
        Name(__mask, unsigned(__bits >> 32), __lane, __width);                 \
    return __builtin_bit_cast(T, __high << 32 | __low);                        \
  }
#define __ROOFLINE_SHUFFLES(Name, Mode, ClampLane)                             \
  __ROOFLINE_SHUFFLE_32(Name, int, "llvm.nvvm.shfl.sync." Mode ".i32",         \
                        ClampLane)                                             \
  __ROOFLINE_SHUFFLE_32(Name, unsigned, "llvm.nvvm.shfl.sync." Mode ".i32",    \
                        ClampLane)                                             \
  __ROOFLINE_SHUFFLE_32(Name, float, "llvm.nvvm.shfl.sync." Mode ".f32",       \
                        ClampLane)                                             \
  __ROOFLINE_SHUFFLE_64(Name, long)                                            \
  __ROOFLINE_SHUFFLE_64(Name, unsigned long)                                   \
  __ROOFLINE_SHUFFLE_64(Name, long long)                                       \
  __ROOFLINE_SHUFFLE_64(Name, unsigned long long)                              \
  __ROOFLINE_SHUFFLE_64(Name, double)

__ROOFLINE_SHUFFLES(__shfl_sync, "idx", 31)
__ROOFLINE_SHUFFLES(__shfl_up_sync, "up", 0)
__ROOFLINE_SHUFFLES(__shfl_down_sync, "down", 31)
__ROOFLINE_SHUFFLES(__shfl_xor_sync, "bfly", 31)
#undef __ROOFLINE_SHUFFLES
#undef __ROOFLINE_SHUFFLE_64
#undef __ROOFLINE_SHUFFLE_32
