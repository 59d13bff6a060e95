typedef struct alignas(64) CUtensorMap_st {
  unsigned long long opaque[16];
} CUtensorMap;

__shared__ unsigned long long barriers[8];

__device__ unsigned shared_address(const void *pointer) {
  return __cvta_generic_to_shared(pointer);
}

__device__ unsigned linear_block() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__shared__ CUtensorMap staged_map;
#define SET_FIELD(field, bits, operands, ...)                                  \
  asm volatile("tensormap.replace.tile." field ".shared::cta.b1024." bits      \
               " [%0], " operands ";" ::"l"(&staged_map), ##__VA_ARGS__)
#define PUBLISH_MAP(map)                                                       \
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic" \
               ".release.gpu.sync.aligned [%0], [%1], 128;" ::"l"(map),        \
               "l"(&staged_map))

#define SPECIAL_REGISTER(name)                                                 \
  ([] {                                                                        \
    unsigned value;                                                            \
    asm("mov.u32 %0, %%" name ";" : "=r"(value));                              \
    return value;                                                              \
  }())

__device__ bool elect_one() {
  unsigned elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff;"
               "selp.b32 %0, 1, 0, p; }"
               : "=r"(elected));
  return elected;
}

// The same, spelt with a register that only the elected lane overwrites.
__device__ bool elect_leader() {
  unsigned elected = 0, leader = 0;
  asm volatile("{ .reg .b32 %%rx; .reg .pred %%px; elect.sync %%rx|%%px, %2;"
               "@%%px mov.s32 %1, 1; mov.s32 %0, %%rx; }"
               : "+r"(leader), "+r"(elected)
               : "r"(0xffffffff));
  return elected;
}

__device__ bool try_wait(unsigned barrier, unsigned phase) {
  unsigned done;
  asm volatile("{ .reg .pred p;"
               "mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
               "selp.b32 %0, 1, 0, p; }"
               : "=r"(done)
               : "r"(barrier), "r"(phase)
               : "memory");
  return done;
}

// Asks for the work of a block that has not started, and gives its index.
__device__ bool steal_block(int &block) {
  __shared__ uint4 answer;
  asm volatile("clusterlaunchcontrol.try_cancel.async.shared::cta"
               ".mbarrier::complete_tx::bytes.b128 [%0], [%1];"
               :
               : "r"(shared_address(&answer)), "r"(shared_address(barriers))
               : "memory");
  while (!try_wait(shared_address(barriers), 0))
    ;
  unsigned stolen;
  asm volatile("{ .reg .pred p; .reg .b128 r; ld.shared.b128 r, [%2];"
               "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 p, r;"
               "selp.u32 %0, 1, 0, p; @p clusterlaunchcontrol.query_cancel"
               ".get_first_ctaid::x.b32.b128 %1, r; }"
               : "=r"(stolen), "+r"(block)
               : "r"(shared_address(&answer))
               : "memory");
  return stolen;
}
