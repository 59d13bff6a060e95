// One case of data flow for each first argument.
#include <csignal>
#include <cstdio>
#include <string>
#include <unistd.h>
#include <vector>
#define I (blockIdx.x * blockDim.x + threadIdx.x)
extern "C" int MPI_Allreduce(const void *, void *, int, int, int, int);
constexpr int n = 1 << 22;
constexpr size_t bytes = n * sizeof(float);

__global__ void first(float *b, const float *a, int n) { if (I < n) b[I] = 2 * a[I]; }
__global__ void second(float *c, const float *b, int n) { if (I < n) c[I] = b[I] + 1; }
__global__ void strided(float4 *c, const float4 *b, int n) {
  for (int i = I; i < n / 4; i += gridDim.x * blockDim.x) c[i] = b[i];
}
__global__ void stencil(float *c, const float *b, int n) { if (I + 1 < n) c[I] = b[I] + b[I + 1]; }
__global__ void reversed(float *c, const float *b, int n) { if (I < n) c[I] = b[n - 1 - I]; }
__global__ void transposed(float *c, const float *b, int n) { if (I < n) c[I] = b[I % 2048 * 2048 + I / 2048]; }
__global__ void gathered(float *c, const float *b, const int *at, int n) { if (I < n) c[I] = b[at[I]]; }
__global__ void broadcast(float *c, const float *b, int n) { if (I < n) c[I] = b[I] / b[0]; }
__global__ void indirect(float **c, const float *b, int n) { if (I < n) c[0][I] = b[I]; }
__global__ void counted(float *c, int step) { for (int k = 0; k < step % 7; ++k) c[I] *= 2; }

int main(int, char **argv) {
  std::string is = argv[1];
  float *a, *b, *c;
  for (float **each : {&a, &b, &c})
    is == "managed" ? cudaMallocManaged(each, bytes) : cudaMalloc(each, bytes);
  std::vector<float> host(n, 1);
  auto down = [&](float *from) { cudaMemcpy(host.data(), from, bytes, cudaMemcpyDeviceToHost); };
  auto up = [&](float *to) { cudaMemcpy(to, host.data(), bytes, cudaMemcpyHostToDevice); };
#define GRID n / 256, 256
  if (is == "none") return 0;
  up(a);
  (is == "overwrites" ? stencil : first)<<<GRID>>>(b, a, n);
  if (is == "waits" || is == "managed") cudaDeviceSynchronize();
  if (is == "copies") down(b);
  if (is == "exchanges" && MPI_Allreduce(a, b, n, 1, 2, 3) != 123) return 1;
  for (const char *name : {"plain", "exchanges", "live", "waits", "managed", "copies"})
    if (is == name) second<<<GRID>>>(c, b, n);
  if (is == "live") down(b);
  if (is == "apart") second<<<GRID>>>(c, a, n);
  if (is == "shifted") second<<<GRID>>>(c, b + 1, n - 1);
  if (is == "overwrites") second<<<GRID>>>(a, b, n - 1);
  if (is == "strided") strided<<<1024, 128>>>((float4 *)c, (float4 *)b, n);
  if (is == "stencil") stencil<<<GRID>>>(c, b, n);
  if (is == "reversed") reversed<<<GRID>>>(c, b, n);
  if (is == "transposed") transposed<<<GRID>>>(c, b, n);
  if (is == "gathered") gathered<<<GRID>>>(c, b, (int *)a, n);
  if (is == "broadcast") broadcast<<<GRID>>>(c, b, n);
  if (is == "indirect") indirect<<<GRID>>>((float **)c, b, n);

  if (is == "round-trip" || is == "edited")
    for (int step = 0; step < 3; ++step) {
      down(b);
      if (is == "edited") host[12345] += 1;
      up(b);
      first<<<GRID>>>(b, a, n);
    }
  if (is == "never-written") down(a);
  if (is == "repeated") up(a);

  float result = 0;
  auto readBack = [&] { return cudaMemcpy(&result, b, 4, cudaMemcpyDeviceToHost), result; };
  if (is == "converges") while (readBack() < 1) first<<<GRID>>>(b, a, n);
  if (is == "sized") second<<<int(readBack()), 256>>>(c, b, n);
  if (is == "refused") second<<<1, 2048>>>(c, b, n), printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  if (is == "greedy") second<<<1, 256, 60000>>>(c, b, n);
  if (is == "many") for (int step = 0; step < atoi(argv[2]); ++step) counted<<<1000, 256>>>(c, step);
  if (is == "lacking") { cudaIpcMemHandle_t handle; cudaIpcGetMemHandle(&handle, a); puts("went on"); }
  if (is == "crashes") raise(SIGSEGV);
  if (is == "hangs") { puts("waiting"); fflush(stdout); pause(); }
  if (is == "large") cudaMalloc(&a, 100ull << 30);
}
