// The reference executor agrees with counts worked out by hand.
//
// clang-format off
// RUN: %clang %builtin --cuda-device-only -S -emit-llvm -O0 -g -fno-discard-value-names %s -o %t.ll
// RUN: sed -n 's|^// LAUNCH: ||p' %s | paste -sd, | sed 's/.*/[&]/' > %t.json
// RUN: roofline-reference %t.ll %t.json | FileCheck %s

// 2n FLOPs; 8n bytes read and 4n written.
// LAUNCH: {"kernel": "saxpy", "grid": [4], "block": [32], "args": {"n": 101}}
// CHECK: {"flops":{"fp32":202,"fp64":0},{{.*}}"kernel":"saxpy","requested_bytes":{"read":808,"write":404},"shared_bytes":{"read":0,"write":0},{{.*}}"unique_bytes":{"read":808,"write":404}}
__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// 2mnk FLOPs; 16mnk bytes requested, of which 8(mk + kn) are distinct; 8mn written.
// LAUNCH: {"kernel": "gemm", "grid": [2, 3], "block": [4, 2], "args": {"p.size.m": 5, "p.size.n": 7, "p.k": 3}}
// CHECK: {"flops":{"fp32":0,"fp64":210},{{.*}}"kernel":"gemm","requested_bytes":{"read":1680,"write":280},{{.*}}"unique_bytes":{"read":288,"write":280}}
struct Size { short m, n; };
struct Problem { const double *a, *b; double *c; Size size; size_t k; };
__global__ void gemm(Problem p) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= p.size.m || column >= p.size.n) return;
  double sum = 0;
  // Each thread changes only its own copy of p.
  for (size_t depth = p.k; p.k--;) sum = fma(p.a[row * depth + p.k], p.b[p.k * p.size.n + column], sum);
  p.c[row * p.size.n + column] = sum;
}

// Per block: 15 additions in the tree, each with two shared reads and a write, and one atomic.
// LAUNCH: {"kernel": "reduce", "grid": [3], "block": [16], "args": {"n": 40}}
// CHECK: {"flops":{"fp32":48,"fp64":0},{{.*}}"kernel":"reduce","requested_bytes":{"read":172,"write":12},"shared_bytes":{"read":372,"write":372},{{.*}}"unique_bytes":{"read":164,"write":4}}
__device__ float total;
__global__ void reduce(const float *x, unsigned n) {
  extern __shared__ float partial[];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? __ldg(x + i) : 0;
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
    __syncthreads();
    if (t < s) partial[t] += partial[t + s];
  }
  if (t == 0) atomicAdd(&total, partial[0]);
}

// sqrt, exp, division and four lanes make 7; the table and the local array are not global.
// LAUNCH: {"kernel": "costs", "grid": [1], "block": [1]}
// CHECK: {"flops":{"fp32":7,"fp64":0},{{.*}}"kernel":"costs","requested_bytes":{"read":16,"write":20},{{.*}}"unique_bytes":{"read":16,"write":20}}
__constant__ float table[2];
using Lanes = float __attribute__((ext_vector_type(4)));
__global__ void costs(Lanes *v, float *out) {
  float local[2] = {sqrtf(fabsf(-table[0])), expf(fmaxf(table[1], 0))};
  *out = local[0] < 1 ? int(local[0]) / local[1] : local[1] / local[0];
  Lanes loaded = *v;
  *v = loaded * loaded.wzyx;
}

// Thread t copies bytes [16t - 32, 16t - 16) and clears bytes [2t, 2t + 3).
// LAUNCH: {"kernel": "bulk", "grid": [1, 1, 2], "block": [5]}
// CHECK: "kernel":"bulk","requested_bytes":{"read":160,"write":190},{{.*}}"unique_bytes":{"read":80,"write":91}}
__global__ void bulk(float4 *to, const float4 *from, char *cleared) {
  int t = threadIdx.x;
  to[t] = from[t - 2];
  memset(cleared + 2 * t, 0, 3);
}

// Threads 3 to 12 pass the guard, and each loop takes 250..255 and 0..3.
// LAUNCH: {"kernel": "wrap", "grid": [1], "block": [32]}
// CHECK: "kernel":"wrap","requested_bytes":{"read":0,"write":100},{{.*}}"unique_bytes":{"read":0,"write":10}}
__global__ void wrap(char *out) {
  if (threadIdx.x - 3 < 10)
    for (unsigned char c = 250; c != 4; ++c) out[c] = 1;
}

// Signed division truncates: -4..3 give the quotients -1..1 and the remainders -2..2.
// LAUNCH: {"kernel": "digits", "grid": [1], "block": [8], "args": {"d": 3}}
// CHECK: "kernel":"digits",{{.*}}"unique_bytes":{"read":3,"write":5}}
template <int Shift> __global__ void digits(char *out, const char *in, int d) {
  int i = threadIdx.x - Shift;
  out[i % d] = in[i / d];
}
template __global__ void digits<4>(char *, const char *, int);

// The pointers swap on each trip, so shared and global memory get 3 and 2 stores.
// LAUNCH: {"kernel": "alternate", "grid": [1], "block": [1]}
// CHECK: "kernel":"alternate","requested_bytes":{"read":0,"write":8},"shared_bytes":{"read":0,"write":12}
__global__ void alternate(int *out) {
  __shared__ int tile[5];
  int *current = tile, *other = out;
  for (int i = 0; i < 5; ++i) {
    current[i] = i;
    int *previous = current;
    current = other;
    other = previous;
  }
}

// Unwritten indices are 0 to 15, and a thousand of them take every value.
// LAUNCH: {"kernel": "gather", "grid": [10], "block": [100]}
// CHECK: "kernel":"gather","requested_bytes":{"read":8000,"write":4000},{{.*}}"unique_bytes":{"read":4064,"write":4000}}
__global__ void gather(float *out, const float *in, const int *index) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[index[i]];
}

// Each call is a sine and a cosine; one result goes to global memory.
// LAUNCH: {"kernel": "rotate", "grid": [1], "block": [3]}
// CHECK: {"flops":{"fp32":12,"fp64":0},{{.*}}"kernel":"rotate","requested_bytes":{"read":0,"write":12}
__global__ void rotate(float *out, float angle) {
  float sine, cosine;
  sincosf(angle, &sine, &cosine);
  __sincosf(sine, &cosine, out + threadIdx.x);
}

// The two pointers are distinct, and are read 2 and 5 times.
// LAUNCH: {"kernel": "members", "grid": [1], "block": [2], "args": {"p.sizes[0]": 2, "p.sizes[1]": 5}}
// CHECK: "kernel":"members","requested_bytes":{"read":28,"write":8},{{.*}}"unique_bytes":{"read":28,"write":4}}
struct Inputs { int sizes[2]; const float *data[2]; };
__global__ void members(Inputs p, float *out) {
  float sum = 0;
  for (int i = 0; i < p.sizes[threadIdx.x]; ++i) sum += p.data[threadIdx.x][i];
  *out = sum;
}
