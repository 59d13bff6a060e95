// Every block loads the same tile of 16 KiB, so what expect_tx announces is no lower bound on the
// unique bytes.
//
// REQUIRES: cuda
// RUN: %expect %s --gpu H100
// COUNTS same_tile: (unique_read or 0) <= 16384; accuracy

#include <cuda.h>
__global__ void same_tile(const __grid_constant__ CUtensorMap map, int steps) {
  __shared__ __align__(128) char tile[16384];
  __shared__ unsigned long long bar;
  unsigned t = __cvta_generic_to_shared(tile), b = __cvta_generic_to_shared(&bar);
  if (threadIdx.x) return;
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(b));
  for (int i = 0; i < steps; i++) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 16384;" ::"r"(b));
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%3, %3}], [%2];" ::"r"(t), "l"(&map), "r"(b), "r"(0) : "memory");
    asm volatile("{.reg .pred p; W: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra W;}" ::"r"(b), "r"(i & 1));
  }
}
void go(CUtensorMap m) { same_tile<<<1024, 128>>>(m, 64); }
