// A cluster's registers follow from the block's index and __cluster_dims__.
//
// REQUIRES: llvm-22
// RUN: %expect %s --builtin-headers --gpu H100 -- -arch=sm_90

#define READ(name) ({ unsigned r; asm volatile("mov.u32 %0, %%" #name ";" : "=r"(r)); r; })

// COUNTS persistent: fp32 == 4 * threads; unique_read == 4 * fp32
__global__ void __cluster_dims__(2, 1, 1) persistent(float *x, int tiles) {
  for (int t = READ(clusterid.x); t < tiles; t += READ(nclusterid.x))
    x[(t * READ(cluster_nctarank) + READ(cluster_ctarank)) * 256 + threadIdx.x] *= 2;
}
// The last block of each of the 3 by 2 clusters.
// COUNTS last_rank: fp32 == 3 * 2 * 32; unique_read == 4 * fp32
__global__ void __cluster_dims__(2, 3, 1) last_rank(float *x) {
  if (READ(cluster_ctarank) == 5) x[(READ(clusterid.y) * READ(nclusterid.x) + READ(clusterid.x)) * 32 + threadIdx.x] *= 2;
}
// Two of each cluster's three rows.
// COUNTS intrinsics: fp32 == threads * 2 // 3
__global__ void __cluster_dims__(2, 3, 1) intrinsics(float *x) {
  if (__nvvm_read_ptx_sreg_cluster_ctaid_y() + 1 < __nvvm_read_ptx_sreg_cluster_nctaid_y())
    x[(blockIdx.y * gridDim.x + blockIdx.x) * 32 + threadIdx.x] *= 2;
}
// The launch may set the shape.
// COUNTS any_shape: accuracy != 'EEE'
__global__ void any_shape(float *x) {
  if (READ(cluster_ctarank) == 0) x[blockIdx.x * 32 + threadIdx.x] *= 2;
}
void go(float *x) {
  persistent<<<128, 256>>>(x, 256);
  last_rank<<<dim3(6, 6), 32>>>(x);
  intrinsics<<<dim3(6, 6), 32>>>(x);
}
