// A cluster's registers follow from the block's index, so each thread makes 256 / 64 trips.
//
// XFAIL: *
// TODAY: 4 * threads is false
// REQUIRES: llvm-22
// RUN: %expect %s --builtin-headers --gpu H100
// COUNTS by_cluster: fp32 == 4 * threads

__global__ void __cluster_dims__(2, 1, 1) by_cluster(float *x, int tiles) {
  unsigned c, r;
  asm volatile("mov.u32 %0, %%clusterid.x;" : "=r"(c));
  asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(r));
  for (int t = c; t < tiles; t += 64) x[(t * 2 + r) * 256 + threadIdx.x] *= 2;
}
void go(float *x) { by_cluster<<<128, 256>>>(x, 256); }
