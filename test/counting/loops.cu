// RUN: %expect %s --builtin-headers
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define STRIDE (gridDim.x * blockDim.x)

// roofline: assume n=1000000000039 grid=1057 block=96
// COUNTS grid_stride: fp64 == n; unique_read == 8*n
__global__ void grid_stride(double *x, size_t n) {
  for (size_t i = I; i < n; i += STRIDE) x[i] *= 3.0;
}

// roofline: assume rows=50257 cols=12289 grid=997 block=160
// COUNTS both_strides: fp32 == rows*cols; unique_read == 4*(rows*cols + cols)
__global__ void both_strides(float *x, const float *g, int rows, int cols) {
  for (int r = blockIdx.x; r < rows; r += gridDim.x)
    for (int c = threadIdx.x; c < cols; c += blockDim.x) x[(size_t)r * cols + c] *= g[c];
}

// roofline: assume n=100000007 chunk=1001 grid=400 block=256
// COUNTS chunks: fp32 == n; unique_read == 4*n
__global__ void chunks(float *x, int n, int chunk) {
  int begin = I * chunk, end = min(begin + chunk, n);
  for (float *p = x + begin; p < x + end; ++p) *p += 1.0f;
}

// roofline: assume n=30011 grid=30011 block=128
// COUNTS causal: fp32 == n*(n+1)//2; unique_read == 4*fp32
__global__ void causal(float *s, int n) {
  for (int j = threadIdx.x; j <= blockIdx.x; j += blockDim.x) s[(size_t)blockIdx.x * n + j] *= 0.125f;
}

// roofline: assume n=100003 grid=782 block=128
// COUNTS triples: fp32 == comb(n, 3); unique_read == 4*(n-2)
__global__ void triples(const float *x, float *out, int n) {
  int i = I;
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = i + 1; j < n; ++j)
    for (int k = j + 1; k < n; ++k) sum += x[k];
  out[i] = sum;
}

// roofline: assume grid=100003 block=512
// COUNTS interleaved: fp32 == gx*(bx-1); shared_write == 4*threads + 4*fp32; write == 4*gx
__global__ void interleaved(const float *in, float *out) {
  __shared__ float part[512];
  unsigned t = threadIdx.x;
  part[t] = in[I];
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    __syncthreads();
    if (t % (2 * s) == 0) part[t] += part[t + s];
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

// roofline: assume grid=5001 block=256
// COUNTS scan: fp32 == gx*sum(bx - 2**k for k in range(8))
__global__ void scan(float *x) {
  __shared__ float part[256];
  int t = threadIdx.x;
  float v = x[I];
  for (int d = 1; d < blockDim.x; d <<= 1) {
    part[t] = v;
    __syncthreads();
    if (t >= d) v += part[t - d];
    __syncthreads();
  }
  x[I] = v;
}

// roofline: assume n=1000000000 grid=3 block=32
// COUNTS down_to_wrap: fp32 == 2*n*threads; unique_read == 4*n
__global__ void down_to_wrap(const float *c, float *out, unsigned n) {
  float v = 1.0f;
  for (unsigned k = n - 1; k < n; --k) v = v * 0.5f + c[k];
  out[I] = v;
}

// roofline: assume n=70001 grid=547 block=128
// COUNTS skips_itself: fp32 == n*(n-1)
__global__ void skips_itself(const float *x, float *out, int n) {
  int i = I;
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = 0; j != n; ++j) {
    if (j == i) continue;
    sum += x[j];
  }
  out[i] = sum;
}

// roofline: assume n=500000 limit=300001 grid=1 block=1
// COUNTS leaves_early: fp32 == limit; unique_write == 4*(n - limit)
__global__ void leaves_early(const float *x, float *out, int n, int limit) {
  int k = 0;
  float sum = 0.0f;
  for (; k < n; ++k) {
    if (k >= limit) break;
    sum += x[k];
  }
  while (k < n) out[k++] = sum;
}

// roofline: assume rounds=1099511627776 grid=1048576 block=1024
// COUNTS past_64_bits: fp32 == 2*rounds*threads == 2**71; bound == 'compute'
__global__ void past_64_bits(float *x, unsigned long long rounds) {
  float v = x[I];
  for (unsigned long long r = 0; r < rounds; ++r) v = fmaf(v, 0.5f, 1.0f);
  x[I] = v;
}

struct List { int length, unused; float items[6]; };
// COUNTS bound_just_stored: fp32 == 3 * threads; accuracy[0] == 'E'
// roofline: assume grid=1000 block=256
__global__ void bound_just_stored(float *y, List *all) {
  List *own = all + blockIdx.x * blockDim.x + threadIdx.x;
  own->length = 3;
  own->unused = 0;
  float sum = 1;
  for (int k = 0; k < own->length; ++k) sum += own->items[k];
  y[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

#define FOUR(CODE) CODE CODE CODE CODE
// roofline: assume n=7 grid=10 block=32
// COUNTS many_loops: fp32 == 256 * 4 * threads; write == 4 * threads; accuracy == 'EEE'
__global__ void many_loops(float *y, const float *x, int n) {
  float sum = y[I];
  FOUR(FOUR(FOUR(FOUR(for (int k = 0, step = 2; k < n; k += step) sum += x[k];))))
  y[I] = sum;
}
