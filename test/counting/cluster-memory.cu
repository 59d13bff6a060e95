// REQUIRES: llvm-22
// RUN: %expect %s --builtin-headers
#define IN(Space) __attribute__((address_space(Space)))

// roofline: assume grid=2 block=256
// COUNTS neighbour: shared_read == shared_write == 4*threads; constant_read == 0; read == 0
__global__ void neighbour(float *out) {
  __shared__ float own[256];
  own[threadIdx.x] = 1;
  __syncthreads();
  auto other = (unsigned long)__nvvm_mapa_shared_cluster((void IN(3) *)&own[threadIdx.x], 1);
  out[threadIdx.x] = *(float IN(7) *)other;
}
