template <bool F> __global__ void tile(float *x) { x[blockIdx.x * 128 + threadIdx.x] *= F ? 2 : 3; }
void go(float *x, bool f) {
  auto *kernel = f ? tile<true> : tile<false>;
  kernel<<<1024, 128>>>(x);
}
