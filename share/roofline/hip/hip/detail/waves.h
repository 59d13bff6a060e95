// Indices, barriers, shuffles and votes, for waves of 64 lanes.
#pragma once

#include "../../../include/builtin/vector_types.h"

#define __ROOFLINE_INDICES(Name, Query)                                        \
  extern "C" __device__ __attribute__((const)) size_t __ockl_get_##Query(      \
      unsigned);                                                               \
  struct __hip_##Name {                                                        \
    __declspec(property(get = __x)) unsigned x;                                \
    __declspec(property(get = __y)) unsigned y;                                \
    __declspec(property(get = __z)) unsigned z;                                \
    __ROOFLINE_DEVICE unsigned __x() { return __ockl_get_##Query(0); }         \
    __ROOFLINE_DEVICE unsigned __y() { return __ockl_get_##Query(1); }         \
    __ROOFLINE_DEVICE unsigned __z() { return __ockl_get_##Query(2); }         \
    __device__ operator dim3() const { return {__x(), __y(), __z()}; }         \
  };                                                                           \
  extern const __device__ __attribute__((weak)) __hip_##Name Name;
__ROOFLINE_INDICES(threadIdx, local_id)
__ROOFLINE_INDICES(blockIdx, group_id)
__ROOFLINE_INDICES(blockDim, local_size)
__ROOFLINE_INDICES(gridDim, num_groups)
#undef __ROOFLINE_INDICES

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

static constexpr int warpSize = 64;

__ROOFLINE_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__ROOFLINE_DEVICE void __syncwarp(unsigned long long = ~0ull) {
  __builtin_amdgcn_wave_barrier();
}
__ROOFLINE_DEVICE void __threadfence_block() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
__ROOFLINE_DEVICE void __threadfence() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}
__ROOFLINE_DEVICE void __threadfence_system() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}
template <class T> __ROOFLINE_DEVICE T __ldg(const T *__p) { return *__p; }

extern "C" __device__ int __ockl_wgred_add_i32(int);
__ROOFLINE_DEVICE int __syncthreads_count(int __vote) {
  return __ockl_wgred_add_i32(__vote != 0);
}
__ROOFLINE_DEVICE int __syncthreads_or(int __vote) {
  return __syncthreads_count(__vote) != 0;
}
__ROOFLINE_DEVICE int __syncthreads_and(int __vote) {
  return !__syncthreads_or(!__vote);
}

__ROOFLINE_DEVICE unsigned __lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
}
__ROOFLINE_DEVICE unsigned long long __ballot(int __vote) {
  return __builtin_amdgcn_ballot_w64(__vote);
}
__ROOFLINE_DEVICE unsigned long long __activemask() { return __ballot(1); }
__ROOFLINE_DEVICE int __any(int __vote) { return __ballot(__vote) != 0; }
__ROOFLINE_DEVICE int __all(int __vote) { return __ballot(!__vote) == 0; }
__ROOFLINE_DEVICE unsigned long long __ballot_sync(unsigned long long __mask,
                                                   int __vote) {
  return __ballot(__vote) & __mask;
}
__ROOFLINE_DEVICE int __any_sync(unsigned long long __mask, int __vote) {
  return __ballot_sync(__mask, __vote) != 0;
}
__ROOFLINE_DEVICE int __all_sync(unsigned long long __mask, int __vote) {
  return __ballot_sync(__mask, !__vote) == 0;
}

template <class T> __ROOFLINE_DEVICE T __roofline_from_lane(T __v, int __lane) {
  if constexpr (sizeof(T) == 8) {
    auto __bits = __builtin_bit_cast(unsigned long long, __v);
    unsigned long long __low = __roofline_from_lane(unsigned(__bits), __lane),
                       __high =
                           __roofline_from_lane(unsigned(__bits >> 32), __lane);
    return __builtin_bit_cast(T, __high << 32 | __low);
  } else if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_bpermute(
                                     4 * __lane, __builtin_bit_cast(int, __v)));
  } else if constexpr (sizeof(T) == 2) {
    return __builtin_bit_cast(
        T, short(__roofline_from_lane(int(__builtin_bit_cast(short, __v)),
                                      __lane)));
  } else {
    return __roofline_from_lane(int(__v), __lane);
  }
}

// A lane whose source lies outside its segment keeps its own value.
#define __ROOFLINE_SHUFFLE(Name, Source)                                       \
  template <class T>                                                           \
  __ROOFLINE_DEVICE T Name(T __v, int __n, int __width = warpSize) {           \
    int __own = __lane_id() & (__width - 1), __from = Source;                  \
    return __roofline_from_lane(                                               \
        __v,                                                                   \
        __lane_id() - __own + (unsigned(__from) < __width ? __from : __own));  \
  }                                                                            \
  template <class T>                                                           \
  __ROOFLINE_DEVICE T Name##_sync(unsigned long long, T __v, int __n,          \
                                  int __width = warpSize) {                    \
    return Name(__v, __n, __width);                                            \
  }
__ROOFLINE_SHUFFLE(__shfl, __n &(__width - 1))
__ROOFLINE_SHUFFLE(__shfl_up, __own - __n)
__ROOFLINE_SHUFFLE(__shfl_down, __own + __n)
__ROOFLINE_SHUFFLE(__shfl_xor, __own ^ __n)
#undef __ROOFLINE_SHUFFLE

__ROOFLINE_DEVICE unsigned long long __lanemask_lt() {
  return (1ull << __lane_id()) - 1;
}
__ROOFLINE_DEVICE unsigned long long __lanemask_gt() {
  return ~1ull << __lane_id();
}
__ROOFLINE_DEVICE int __hip_ds_bpermute(int __at, int __v) {
  return __builtin_amdgcn_ds_bpermute(__at, __v);
}
#define __hip_move_dpp __builtin_amdgcn_mov_dpp
__ROOFLINE_DEVICE long long wall_clock64() {
  return __builtin_amdgcn_s_memrealtime();
}
__ROOFLINE_DEVICE unsigned __bitextract_u32(unsigned __v, unsigned __at,
                                            unsigned __bits) {
  return __v >> __at & ((1u << __bits) - 1);
}
__ROOFLINE_DEVICE unsigned __bitinsert_u32(unsigned __v, unsigned __field,
                                           unsigned __at, unsigned __bits) {
  unsigned __mask = (1u << __bits) - 1;
  return (__v & ~(__mask << __at)) | (__field & __mask) << __at;
}
template <class T>
__ROOFLINE_DEVICE T __reduce_add_sync(unsigned long long, T __v) {
  for (int __by = warpSize / 2; __by; __by /= 2)
    __v += __shfl_xor(__v, __by);
  return __v;
}

#define unsafeAtomicAdd atomicAdd
#define safeAtomicAdd atomicAdd
#define atomicAddNoRet atomicAdd
