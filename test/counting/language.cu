// RUN: %expect %s --builtin-headers
#define I (blockIdx.x * blockDim.x + threadIdx.x)

struct View {
  float *data;
  int dims[2];
  __device__ float &at(int y, int x) const { return data[y * dims[1] + x]; }
};
// roofline: assume v.dims[0]=3001 v.dims[1]=5003 grid=3001 block=128
// COUNTS by_value: fp32 == v_dims_0*v_dims_1; unique_write == 4*fp32; local_read == 0
__global__ void by_value(View v) {
  v.data += 7;
  for (int x = threadIdx.x; x < v.dims[1]; x += blockDim.x) v.at(blockIdx.x, x) += 1.0f;
}

template <class F> __device__ void repeat(int n, F f) {
  for (int k = 0; k < n; ++k) f(k);
}
// roofline: assume n=1000 grid=10 block=32
// COUNTS with_lambda<float>: fp32 == 2*n*threads; fp64 == 0
// COUNTS with_lambda<double>: fp64 == 2*n*threads; unique_read == 8*n
template <class T> __global__ void with_lambda(const T *x, T *out, int n) {
  T sum = 0;
  repeat(n, [&](int k) { sum += x[k] * T(3); });
  out[I] = sum;
}
template __global__ void with_lambda(const float *, float *, int);
template __global__ void with_lambda(const double *, double *, int);

__constant__ int taps;
__constant__ float weights[64];
__device__ float offset;
// roofline: assume taps=9 grid=1000 block=128
// COUNTS memories: read == 4*threads*2; unique_read == 4*threads + 4
// COUNTS memories: shared_write == 4*threads; shared_read == 4*taps*threads
// COUNTS memories: constant_read == 4*threads*(taps + 1)
__global__ void memories(float *x) {
  __shared__ float tile[256];
  tile[threadIdx.x] = x[I];
  __syncthreads();
  float sum = offset;
  for (int k = 0, n = taps; k < n; ++k) sum += weights[k] * tile[threadIdx.x + k];
  x[I] = sum;
}

// roofline: assume cached=100 grid=7 block=256
// COUNTS either_memory: read == 4*gx*(bx - cached); shared_read == 4*gx*cached
__global__ void either_memory(const float *x, float *out, int cached) {
  __shared__ float tile[256];
  const float *from = int(threadIdx.x) < cached ? tile : x;
  tile[threadIdx.x] = 1.0f;
  __syncthreads();
  out[I] = from[threadIdx.x];
}

// roofline: assume grid=1000 block=128
// COUNTS atomics: fp32 == 5*threads + threads//32; write == 4*threads//32 + 4*threads
// COUNTS atomics: unique_write == 4 + 4*8
__global__ void atomics(const float *x, float *total, int *bins) {
  float v = x[I];
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, v);
  atomicMax(bins + I % 8, __float_as_int(v));
}

// roofline: assume grid=1000 block=128
// COUNTS vectors: fp32 == 4*threads; read == 16*threads + 3*threads; write == 16*threads
__global__ void vectors(float4 *x, const uchar3 *c) {
  float4 v = x[I];
  uchar3 k = c[I];
  x[I] = make_float4(v.x * k.x, v.y * k.y, v.z * k.z, v.w + 1.0f);
}

// The rules: a division or a math call is 1, and a machine does more for them.
// roofline: assume grid=10 block=32
// COUNTS rules: fp32 == 5*threads; machine['fp32'] > 20*threads
__global__ void rules(float *x) {
  float v = x[I];
  x[I] = fmaxf(-fabsf(expf(v) / sqrtf(v)), fmaf(v, v, float(int(v))));
}

// Clean-up: a repeated load is one, and unused work is none.
// roofline: assume grid=10 block=32
// COUNTS redundant: fp32 == threads; read == 4*threads
__global__ void redundant(const float *x, float *y) {
  float unused = x[I + 1] * 3.0f;
  y[I] = x[I] * x[I];
}

// roofline: assume grid=10 block=32
// COUNTS read_only_cache: read == 8*threads; write == 80*threads
__global__ void read_only_cache(const double *x, double *y) {
  for (int k = 0; k < 10; ++k) y[10 * I + k] = __ldg(x);
}

__constant__ const int slots[8] = {3, 1, 4, 1, 5, 9, 2, 6};
// roofline: assume n=6 grid=4 block=256
// COUNTS constant_table: write == 4*n; unique_write == 4*5
__global__ void constant_table(float *y, int n) {
  if (I < n) y[slots[I]] = 1.0f;
}

struct Shape { int size[3], stride[3]; };
// roofline: assume s.size[0]=101 s.size[1]=103 s.size[2]=107 s.stride[0]=1 s.stride[1]=0 s.stride[2]=128 grid=4349 block=256
// COUNTS index_array: unique_read == 4*101*107; unique_write == 4*101*103*107
__global__ void index_array(const float *x, float *y, Shape s) {
  int at[3], rest = I, offset = 0;
  for (int d = 0; d < 3; ++d) {
    at[d] = rest % s.size[d];
    rest /= s.size[d];
  }
  if (rest != 0) return;
  for (int d = 0; d < 3; ++d) offset += at[d] * s.stride[d];
  y[I] = x[offset];
}

struct Span { const float *data; int length; };
struct Tile { Span span; int step; };
__device__ Span span_of(const float *x, int n) { return {x, n}; }
__device__ Tile tile_of(const float *x, int n) { return {span_of(x, n), 2}; }
// roofline: assume n=1001 grid=3 block=32
// COUNTS nested_returns: fp32 == 501*threads; unique_read == 4*501
__global__ void nested_returns(const float *x, float *y, int n) {
  Tile t = tile_of(x, n);
  float sum = 0.0f;
  for (int k = 0; k < t.span.length; k += t.step) sum += t.span.data[k];
  y[I] = sum;
}
