// Valid CUDA that clang alone rejects.
// REQUIRES: cuda
// RUN: %expect %s
// RUN: %expect %s -- -std=c++20
// RUN: echo "__global__ void k(float *x) { *x *= 2; }" > %t.cu
// RUN: for year in 03 11 14; do roofline analyze %t.cu -- -std=c++$year || exit 1; done
// RUN: %if nvcc && llvm-22 %{ nvcc -w -arch=sm_90 -ptx %s -o %t.ptx %}
// RUN: not %clang %cuda --cuda-gpu-arch=sm_90 -fsyntax-only %s

__managed__ float gain;

// COUNTS streams: fp32 == n; read == 8*n; write == 4*n; gx == 4
__global__ void streams(const float *x, float *y, int n) {
  register int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < min(n, 1 << 20)) __stcs(y + i, gain * __ldlu(x + i));
}

void run(float *x, long wanted) {
  gain = 2.0f;
  assert(isfinite(gain));
  int lengths[] = {wanted};
  streams<<<max(1, min(4, 64)), 256>>>(x, x + 1000, 1000);
}

// The allocator's own work is not seen.
// COUNTS allocates: fp32 == threads; accuracy == 'EAA'
// roofline: assume grid=4 block=32
__global__ void allocates(float **slots, float v) { *(slots[blockIdx.x * 32 + threadIdx.x] = new float) = v * v; }

template <typename T> struct Box { T held; };
__host__ Box(const char *) -> Box<const void *>;

#include <omp.h>
double now() { return omp_get_wtime() + omp_get_thread_num(); }

// COUNTS blanks: write == 12*threads; accuracy == 'EEE'; bound == 'memory'
// roofline: assume grid=4 block=32
__global__ void blanks(double *wide, float *narrow) {
  wide[blockIdx.x * 32 + threadIdx.x] = ::nan("");
  narrow[blockIdx.x * 32 + threadIdx.x] = nanf("");
}

#include <cooperative_groups.h>
#include <cuda/barrier>

struct Tile {
  float v[32];
  __device__ Tile() { v[0] = 1; }
};
struct Plain {
  float v[32];
};
__shared__ Plain everywhere;

// No constructor runs.
// COUNTS objects<Tile>: shared_write == 12*threads; shared_read == 12*threads; fp32 == 2*threads
template <class T> __global__ void objects(float *y) {
  __shared__ cuda::barrier<cuda::thread_scope_block> unused;
  __device__ __shared__ T own;
  extern __shared__ Tile dynamic;
  own.v[threadIdx.x] = everywhere.v[threadIdx.x] = dynamic.v[threadIdx.x] = y[threadIdx.x];
  __syncthreads();
  int other = 31 - threadIdx.x;
  y[threadIdx.x] = own.v[other] + everywhere.v[other] + dynamic.v[other];
}

constexpr char rounding[] = ".rn";

// COUNTS registers: write == 4*threads; unique_write == 4*32; fp32 == 2*threads
__global__ void registers(float *y, float v) {
  unsigned lane;
  asm("{ .reg .u32 %copy; mov.u32 %copy, %laneid; mov.u32 %0, %copy; }" : "=r"(lane));
  asm("fma%1.f32 %0, %0, %0, %0;" : "+f"(v) : "C"(rounding));
  asm("" ::"r"(lane) "f"(v));
  y[lane] = v;
}

// COUNTS clustered: fp32 == threads; gx == 16
__global__ void __cluster_dims__(16) clustered(float *y) {
  cooperative_groups::this_cluster().sync();
  y[blockIdx.x * 32 + threadIdx.x] += 1;
}

struct Scale {
  template <int N> __device__ float times(float x) const { return N * x; }
  template <class T> using Same = T;
  using Real = float;
  static __device__ float squared(float x) { return x * x; }
};

template <class T> __device__ T halved(T x) { return x / 2; }
template <int N> __device__ int halved() { return N / 2; }

// COUNTS keywords<Scale>: fp32 == 3*threads
template <class S> __global__ void keywords(float *y, S s) {
  typename S::Same<float> v = s.times<3>(y[threadIdx.x]);
  if constexpr (sizeof(S::Real) > 4) asm("mov.f32 %0, %7;" : "=f"(v));
  y[threadIdx.x] = S::template squared(halved<S::Real>(v));
}

// A function runs wherever one of its declarations says.
__host__ __device__ float declared(float);
float declared(float x) { return x + 1; }
struct Spaces {
  __device__ Spaces() = default;
  __device__ float Spaces::member(float) const;
};
float Spaces::member(float x) const { return x + 2; }
template <class T> __device__ T special(T x) { return x; }
template <> float special(float x) { return x + 3; }
float host_only(float);
__host__ __device__ float both(float x, bool on_host) { return on_host ? host_only(x) : x; }
template <class T> void never_used() { int *p = 1.5f; }

// COUNTS spaces: fp32 == 3*threads
__global__ void spaces(float *y, Spaces s) {
  y[threadIdx.x] = both(special(s.member(declared(y[threadIdx.x]))), false);
}

__device__ unsigned first(const uint3 &of) { return of.x; }

// COUNTS indices: unique_write == 4*threads; local_read == 0
__global__ void indices(float *y) {
  auto thread = threadIdx;
  const dim3 &shape = blockDim;
#pragma unroll
  y[first(blockIdx) * shape.x + thread.x] = 0;
}

// COUNTS power: fp64 == 2*threads; fp32 == 0; gy == 2
__global__ void power(float *y, int n) { y[threadIdx.x] *= pow(y[threadIdx.x], n); }

// COUNTS wide_atomics: fp32 == threads; read == 20*threads; write == 20*threads
__global__ void wide_atomics(float *y, int4 *slots) {
  __nv_atomic_add(y, 1.f, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  atomicExch(slots, int4{});
}

const float Radius = 2;
const int Width = Radius * 16;

// COUNTS loose_types: shared_write == 4*threads; fp32 == threads
__global__ void loose_types(float *y) {
  __shared__ float row[Width];
  row[threadIdx.x] = y[threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = row[Width - 1 - threadIdx.x] + ((unsigned)y & 15);
}

namespace cub {
// COUNTS own_kernel: write == 4*threads
__global__ void own_kernel(float *y) { y[threadIdx.x] = 0; }
} // namespace cub

#define UNROLL #pragma unroll
struct Scaler {
  template <int By> static __device__ float times(float v) { static_assert(abs(-By) == By, ""); return v * By; }
};
// COUNTS spelled: fp32 == 4*threads
template <class T> __global__ void spelled(float *y) {
  UNROLL
  for (int i = 0; i < 4; ++i) y[threadIdx.x * 4 + i] = T::times<3>(y[threadIdx.x * 4 + i]);
}

struct OnHost {
  ~OnHost();
};
struct Owner {
  OnHost part;
  virtual ~Owner() = default;
};

void more(float *y, int4 *slots) {
  Spaces s;
  Owner owner;
  spelled<Scaler><<<4, 32>>>(y);
  loose_types<<<4, 32>>>(y);
  cub::own_kernel<<<4, 32>>>(y);
  objects<Tile><<<4, 32, 128>>>(y);
  registers<<<4, 32>>>(y, 2);
  clustered << <16, 32>> > (y);
  keywords<<<4, 32>>>(y, Scale());
  spaces<<<4, 32>>>(y, s);
  cudaLaunchConfig_t config{};
  config.gridDim = 4;
  config.blockDim = 32;
  cudaLaunchKernelEx(&config, indices, y);
  power<<<{2, 2}, {32}>>>(y, 3);
  wide_atomics<<<4, 32>>>(y, slots);
}
