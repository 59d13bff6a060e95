// The block that draws the last ticket is one block, however the others learn of it.
//
// RUN: %expect %s --builtin-headers --grid 1000 --block 32

#define FINISH x[threadIdx.x] *= 2
// COUNTS voted: fp32 == 32; accuracy
__global__ void voted(float *x, unsigned *done) {
  __threadfence();
  if (!__syncthreads_or(threadIdx.x ? 0 : 1 + atomicInc(done, gridDim.x - 1) < gridDim.x)) FINISH;
}
// COUNTS shared_ticket: fp32 == 32; accuracy
__global__ void shared_ticket(float *x, unsigned *done) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(done, 1);
  __syncthreads();
  if (ticket != gridDim.x - 1) return;
  FINISH;
}
// COUNTS in_assembly: fp32 == 32; accuracy
__global__ void in_assembly(float *x, unsigned *done) {
  unsigned ticket;
  __threadfence();
  if (threadIdx.x == 0) asm volatile("atom.add.relaxed.gpu.u32 %0,[%1],%2;" : "=r"(ticket) : "l"(done), "r"(1) : "memory");
  if (__shfl_sync(~0u, ticket, 0) == gridDim.x - 1) FINISH;
}
// A queue of work is no ticket for the last block.
// COUNTS queue: fp32 > 32 * 100; accuracy
__global__ void queue(float *x, unsigned *next, const unsigned *items) {
  __shared__ bool has;
  if (threadIdx.x == 0) has = atomicAdd(next, 1) < items[blockIdx.x];
  __syncthreads();
  if (has) FINISH;
}
