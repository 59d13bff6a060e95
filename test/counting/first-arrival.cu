// RUN: %expect %s --builtin-headers

// All blocks but the first of each group add to what is there.
__device__ __forceinline__ void gather(int *locks, int *flags, float *sums, const float *x, int group) {
  float part = x[blockIdx.x * 64 + threadIdx.x];
  if (threadIdx.x == 0)
    while (atomicCAS(locks + group, 0, 1) == 1) {}
  __syncthreads();
  if (flags[group] == 0)
    flags[group] = 1;
  else
    part += sums[group * 64 + threadIdx.x];
  sums[group * 64 + threadIdx.x] = part;
  __syncthreads();
  atomicExch(locks + group, 0);
}

// COUNTS inTurn: fp32 == 64 * (gx - 96); accuracy[0] == "A"
// roofline: assume grid=1000 block=64
__global__ void inTurn(int *locks, int *flags, float *sums, const float *x) { gather(locks, flags, sums, x, blockIdx.x % 96); }

// The 96 holders of a lock each wait for L2 at least twice, for over 100 ns.
// COUNTS inRuns: fp32 == 64 * (gx - ceil(gx, 96)); accuracy[0] == "A"; expected_seconds > 96 * 2 * 100e-9
// roofline: assume grid=1000 block=64
__global__ void inRuns(int *locks, int *flags, float *sums, const float *x) { gather(locks, flags, sums, x, blockIdx.x / 96); }

// COUNTS split: fp32 == 64 * gx * (gy - 1); accuracy[0] == "A"
// roofline: assume grid=100,5 block=64
__global__ void split(int *locks, int *flags, float *sums, const float *x) { gather(locks, flags, sums, x, blockIdx.x); }

// With no lock, any number of blocks may find it clear.
// COUNTS racing: fp32 == threads / 2; accuracy[0] == "A"
// roofline: assume grid=1000 block=64
__global__ void racing(int *flags, float *sums) {
  if (flags[blockIdx.x % 96] == 0) flags[blockIdx.x % 96] = 1;
  else sums[threadIdx.x] += 2;
}
