#define K(name) __global__ void name(float *y, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] *= 2; }
K(arch) K(through_args) K(cast) K(long_double) K(arch_fn)
#if __CUDA_ARCH__ >= 800 // undefined in the host pass, which is the one that launches
constexpr int N = 1024;
#else
constexpr int N = 4096;
#endif
__host__ __device__ int size() {
#ifdef __CUDA_ARCH__
  return 1024;
#else
  return 4096;
#endif
}
void a(float *y) { arch<<<N / 256, 256>>>(y, N); }
void b(float *y) { int n = 1024; void *args[] = {&y, &n}; *(int *)args[1] = 4096; cudaLaunchKernel((void *)through_args, dim3(16), dim3(256), args, 0, 0); }
void c(float *y) { int n = 1024; const int *p = &n; *const_cast<int *>(p) = 4096; cast<<<16, 256>>>(y, n); }
void d(float *y) { long_double<<<1, 256>>>(y, sizeof(long double)); }
void e(float *y) { arch_fn<<<16, 256>>>(y, size()); }
