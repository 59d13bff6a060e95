// RUN: %expect %s --builtin-headers
// RUN: %if cuda %{ %expect %s %}
#include <algorithm>
#include <cmath>
#include <cstdlib>
#define SCALE(name) __global__ void name(float *x, int n) { \
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) x[i] *= 2.0f; }
SCALE(locals) SCALE(members) SCALE(helper) SCALE(called) SCALE(by_api) SCALE(by_ex)
SCALE(by_pointer) SCALE(reassigned) SCALE(from_argv) SCALE(with_default) SCALE(in_loop)
SCALE(escaped) SCALE(never) SCALE(untied) SCALE(rounded_up) SCALE(in_branch) SCALE(by_goto) SCALE(difference)
SCALE(replaced_block)

constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }
void fill(int *);

// COUNTS called#1: (gx, n) == (4, 1000); launches == 2
// COUNTS called#2: (gx, n) == (8, 2000)
static void wrapper(float *x, int n) { called<<<ceil_div(n, 256), 256>>>(x, n); }

struct Params { float *x; int rows, cols; };
__global__ void with_struct(Params p) {
  if (blockIdx.x < p.rows && threadIdx.x < p.cols) p.x[blockIdx.x * p.cols + threadIdx.x] += 1.0f;
}
template <class F> __global__ void for_each(F f) { f(blockIdx.x * blockDim.x + threadIdx.x); }

// COUNTS by_goto: accuracy == 'AAA'
void again(float *x) {
  int n = 10;
top:
  by_goto<<<1, 32>>>(x, n);
  if (++n < 20) goto top;
}

int main(int argc, char **argv) {
  float *x = static_cast<float *>(malloc(4));
  int n = 1 << 20, threads = 128;
  // COUNTS locals: (gx, bx, n) == (8192, 128, 2**20); assumed == set()
  locals<<<(n + threads - 1) / threads, threads>>>(x, n);

  dim3 block(64), grid;
  grid.x = n / block.x;
  // COUNTS members: (gx, gy, bx) == (2**14, 1, 64)
  members<<<grid, block>>>(x, n);
  // COUNTS helper: gx == 100
  helper<<<std::min(ceil_div(n, 256), 100), 256>>>(x, n);
  // COUNTS rounded_up: gx == 1049
  rounded_up<<<ceil(n / 1000.0), 1000>>>(x, n);
  wrapper(x, 1000);
  wrapper(x, 2000);
  wrapper(x, 2000);

  int m = 5000;
  void *args[] = {&x, &m};
  m = 6000;
  // COUNTS by_api: (gx, bx, n) == (47, 128, 6000)
  cudaLaunchKernel((void *)by_api, dim3(47), dim3(128), args, 0, nullptr);
  cudaLaunchConfig_t config = {};
  config.gridDim = 12;
  config.blockDim = dim3(32);
  // COUNTS by_ex: (gx, bx, n) == (12, 32, 300)
  cudaLaunchKernelEx(&config, by_ex, x, 300);
  auto kernel = by_pointer;
  // COUNTS by_pointer: (gx, n) == (2, 50)
  kernel<<<2, 32>>>(x, 50);

  int size = 100;
  size *= 3;
  // COUNTS reassigned#1: n == 300
  // COUNTS reassigned#2: n == 7
  reassigned<<<10, 32>>>(x, size);
  size = 7;
  reassigned<<<10, 32>>>(x, size);

  Params p{x, 10, 0};
  p.cols = 20;
  // COUNTS with_struct: fp32 == 200
  with_struct<<<16, 32>>>(p);
  int limit = 70;
  // COUNTS for_each: fp32 == f_limit == 70
  for_each<<<3, 32>>>([=] __device__(int i) { if (i < limit) x[i] += 1.0f; });

  // What the program may change is never exact.
  int count = atoi(argv[1]);
  // COUNTS from_argv: accuracy == 'AAA'; gx == ceil(n, 192); n >= 2**20; bound == 'memory'
  from_argv<<<(count + 191) / 192, 192>>>(x, count);
  int usual = argc > 2 ? atoi(argv[2]) : 5000000;
  // COUNTS with_default: accuracy == 'AAA'; n == 5000000; 'n' in assumed
  with_default<<<ceil_div(usual, 256), 256>>>(x, usual);
  // COUNTS in_loop: accuracy == 'AAA'
  for (int length = 4096; length > 1; length /= 2) in_loop<<<16, 256>>>(x, length);
  int filled = 64;
  fill(&filled);
  // COUNTS escaped: accuracy == 'AAA'
  escaped<<<1, 64>>>(x, filled);
  int chosen = 64;
  if (argc > 3) chosen = 32;
  // COUNTS in_branch: accuracy == 'AAA'
  in_branch<<<1, 64>>>(x, chosen);
  // COUNTS untied: accuracy == 'AAA'; (gx, n) == (40, 10000); assumed == {'<grid>'}
  untied<<<atoi(argv[3]), 256>>>(x, 10000);
  // COUNTS difference: accuracy == 'AAA'; bound == 'memory'; n > 1
  difference<<<64, 256>>>(x, atoi(argv[4]) - atoi(argv[5]));
  dim3 placeholder(1, 1, 1);
  if (argc > 6) placeholder.x = 32;
  // COUNTS replaced_block: accuracy == 'AAA'; bx > 1; '<block>' in assumed
  replaced_block<<<64, placeholder>>>(x, 10000);
  // COUNTS never: accuracy == 'AAA'; n > 1
  if (false) never<<<1, 1>>>(x, 1);
}
