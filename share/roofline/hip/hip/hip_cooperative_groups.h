// A block, and the tiles and active lanes of a wave, as cooperative groups.
#pragma once

#include "hip_runtime.h"

#define __ROOFLINE_METHOD __device__ __attribute__((always_inline, nodebug))

namespace cooperative_groups {

struct thread_block {
  __ROOFLINE_METHOD void sync() const { __syncthreads(); }
  __ROOFLINE_METHOD unsigned size() const {
    return blockDim.x * blockDim.y * blockDim.z;
  }
  __ROOFLINE_METHOD unsigned num_threads() const { return size(); }
  __ROOFLINE_METHOD unsigned thread_rank() const {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  __ROOFLINE_METHOD dim3 group_index() const { return blockIdx; }
  __ROOFLINE_METHOD dim3 thread_index() const { return threadIdx; }
  __ROOFLINE_METHOD dim3 group_dim() const { return blockDim; }
};

template <unsigned Size, class Parent = void> struct thread_block_tile {
  thread_block_tile() = default;
  template <class Other>
  __ROOFLINE_METHOD thread_block_tile(thread_block_tile<Size, Other>) {}
  __ROOFLINE_METHOD void sync() const { __syncwarp(); }
  __ROOFLINE_METHOD static constexpr unsigned size() { return Size; }
  __ROOFLINE_METHOD static constexpr unsigned num_threads() { return Size; }
  __ROOFLINE_METHOD unsigned thread_rank() const {
    return thread_block().thread_rank() % Size;
  }
  __ROOFLINE_METHOD unsigned meta_group_rank() const {
    return thread_block().thread_rank() / Size;
  }
  __ROOFLINE_METHOD unsigned meta_group_size() const {
    return (thread_block().size() + Size - 1) / Size;
  }
  template <class T> __ROOFLINE_METHOD T shfl(T __v, int __n) const {
    return __shfl(__v, __n, Size);
  }
  template <class T> __ROOFLINE_METHOD T shfl_up(T __v, int __n) const {
    return __shfl_up(__v, __n, Size);
  }
  template <class T> __ROOFLINE_METHOD T shfl_down(T __v, int __n) const {
    return __shfl_down(__v, __n, Size);
  }
  template <class T> __ROOFLINE_METHOD T shfl_xor(T __v, int __n) const {
    return __shfl_xor(__v, __n, Size);
  }
};

// Any group, as a function takes it.
struct thread_group {
  unsigned __size, __rank;
  bool __isBlock;
  __ROOFLINE_METHOD thread_group(thread_block __of)
      : __size(__of.size()), __rank(__of.thread_rank()), __isBlock(true) {}
  template <class Group>
  __ROOFLINE_METHOD thread_group(Group __of)
      : __size(__of.size()), __rank(__of.thread_rank()), __isBlock(false) {}
  __ROOFLINE_METHOD void sync() const {
    __isBlock ? __syncthreads() : __syncwarp();
  }
  __ROOFLINE_METHOD unsigned size() const { return __size; }
  __ROOFLINE_METHOD unsigned num_threads() const { return __size; }
  __ROOFLINE_METHOD unsigned thread_rank() const { return __rank; }
};

struct coalesced_group {
  unsigned long long __lanes;
  __ROOFLINE_METHOD void sync() const { __syncwarp(); }
  __ROOFLINE_METHOD unsigned size() const { return __popcll(__lanes); }
  __ROOFLINE_METHOD unsigned num_threads() const { return size(); }
  __ROOFLINE_METHOD unsigned thread_rank() const {
    return __popcll(__lanes & ((1ull << __lane_id()) - 1));
  }
  template <class T> __ROOFLINE_METHOD T shfl(T __v, int __rank) const {
    // The one lane of that rank.
    return __shfl(__v, __ffsll(__ballot(thread_rank() == __rank)) - 1);
  }
};

__ROOFLINE_DEVICE coalesced_group coalesced_threads() { return {__ballot(1)}; }
__ROOFLINE_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned Size>
__ROOFLINE_DEVICE thread_block_tile<Size, thread_block>
tiled_partition(thread_block) {
  return {};
}
template <class Group> __ROOFLINE_DEVICE void sync(const Group &__of) {
  __of.sync();
}

} // namespace cooperative_groups

#undef __ROOFLINE_METHOD
