// The kernels of samples.cu. Their time is proportional to their steps, since each multiply-add
// waits for the one before.

__device__ inline void chain(float *out, int steps, float scale) {
  float value = threadIdx.x;
#pragma unroll 64
  for (int step = 0; step < steps; ++step) value = fmaf(value, scale, 1.0f);
  out[threadIdx.x] = value;
}

__global__ void spin(float *out, int steps, float scale) { chain(out, steps, scale); }

// nvcc and clang spell the symbols of the next two differently.
static __global__ void internal(float *out, int steps, float scale) { chain(out, steps, scale); }

namespace {
__global__ void anonymous(float *out, int steps, float scale) { chain(out, steps, scale); }
} // namespace

extern "C" __global__ void unmangled(float *out, int steps, float scale) {
  chain(out, steps, scale);
}

struct Range {
  short first;
  long long last;
};

// Padding follows `tag` and `first`, so a wrong offset gives a wrong value.
__global__ void padded(signed char tag, double scale, Range range, float *out) {
  chain(out, range.last - range.first + tag, scale);
}

// An internal kernel that nothing refers to is not compiled.
void *internalKernels[] = {(void *)internal, (void *)anonymous};
