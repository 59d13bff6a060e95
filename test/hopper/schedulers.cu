// How persistent kernels find their tiles, and wait for them.
//
// REQUIRES: llvm-22
// RUN: %expect %s --builtin-headers --gpu B200
#include "Inputs/ptx.cuh"

// A wait decides nothing, and is no assumption.
// COUNTS ring: write == 4 * threads * n; unique_write == 16; not lines
// roofline: assume n=7 grid=30 block=96
__global__ void ring(float *y, int n) {
  for (int k = 0; k < n; ++k) {
    while (!try_wait(k % 4 * 8, k / 4 & 1)) {}
    y[k % 4] = 1;
  }
}

// The host has made a multiplier for the division by 24: 2^36 / 24, rounded up.
// COUNTS divmod: read == tiles * 4096; unique_read == read
// roofline: assume a.type=u8 a.extents=1536,2560 a.box=64,64 tiles=960 columns=24 multiplier=2863311531 shift=4 grid=148 block=1
__global__ void divmod(MAP a, int tiles, int columns, unsigned multiplier, unsigned shift) {
  for (int t = blockIdx.x; t < tiles; t += gridDim.x) {
    int row = __umulhi(t, multiplier) >> shift;
    load(&a, (t - row * columns) * 64, row * 64);
  }
}

// The next tile is worked out at the end of each trip.
// COUNTS carried: write == unique_write == tiles * 4096
// roofline: assume c.type=u8 c.extents=1536,2560 c.box=64,64 tiles=960 grid=148 block=1
__global__ void carried(MAP c, int tiles) {
  int t = blockIdx.x, x = t % 24, y = t / 24;
  while (t < tiles) {
    store(&c, x * 64, y * 64);
    t += gridDim.x;
    x = t % 24, y = t / 24;
  }
}

// The host has listed each block's tiles.
// COUNTS listed: accuracy[1] == 'A'; near(write, 1536 * 2560, 0.01); near(unique_write, 1536 * 2560, 0.01)
// roofline: assume c.type=u8 c.extents=1536,2560 c.box=64,64 grid=120 block=1
__global__ void listed(MAP c, const int *tiles) {
  for (const int *t = tiles + blockIdx.x * 128; *t != -1; ++t) store(&c, (*t >> 16) * 64, (*t & 0xffff) * 64);
}

// Only the loop that loads has a limit in sight, and it runs as often as the one that stores.
// COUNTS agreeing: accuracy[1] == 'A'; near(shared_write, shared_read, 0.01)
// roofline: assume a.type=u8 a.extents=128,9999 a.box=128,1 grid=120 block=64
__global__ void agreeing(MAP a, char *y, const int *tiles) {
  if (threadIdx.x == 0)
    for (int i = 0; i < 128 && tiles[i] != -1; ++i) load(&a, 0, tiles[i]);
  if (threadIdx.x == 32)
    for (int i = 0; tiles[i] != -1; ++i)
      asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [0], 128;" ::"l"(y) : "memory");
}

// Gives the index of a block that has not started, and now will not.
INLINE bool steal(int &block) {
  __shared__ uint4 answer;
  asm volatile("clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%0], [%1];"
               ::"r"(address(&answer)), "r"(0) : "memory");
  wait(0, 0);
  unsigned stolen;
  asm volatile("{ .reg .pred p; .reg .b128 r; ld.shared.b128 r, [%2];"
               "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 p, r; selp.u32 %0, 1, 0, p;"
               "@p clusterlaunchcontrol.query_cancel.get_first_ctaid::x.b32.b128 %1, r; }"
               : "=r"(stolen), "+r"(block) : "r"(address(&answer)) : "memory");
  return stolen;
}
// Each index is done once, by whichever block.
// COUNTS stealing: write == 4 * gx; unique_write == gx
// roofline: assume grid=100 block=1
__global__ void stealing(float *y) {
  int block = blockIdx.x;
  do y[block / 4] = 1; while (steal(block));
}

// COUNTS neighbour: shared_write == 4 * threads; not write; accuracy
// roofline: assume grid=2 block=32 cluster=2
__global__ void neighbour() {
  __shared__ float tile[32];
  float *other;
  asm volatile("mapa.u64 %0, %1, %2;" : "=l"(other) : "l"(tile), "r"(rank() ^ 1));
  other[threadIdx.x] = 1;
}
