// Uses the runtime as programs do, and checks each answer. It fails with the line of a wrong one.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>
#define CHECK(x) ((x) ? (void)0 : (fprintf(stderr, "wrong at line %d\n", __LINE__), exit(1)))
#define OK(call) CHECK((call) == cudaSuccess)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

struct Shape { short rows; double scale; int sides[2]; float *data; };
__constant__ int kTrips;
__device__ int gCount, gChanged;
namespace { __constant__ float kWeight; }

__global__ void add(float *c, const float *a, const float *b, int n) { if (I < n) c[I] = a[I] + b[I]; }
__global__ void shaped(char tag, Shape s, bool twice) {
  if (I < s.sides[0] * s.sides[1]) s.data[I] *= twice ? 2 * s.scale : s.scale;
}
__global__ void repeated(float *x) { if (I < gCount) for (int k = 0; k < kTrips; ++k) x[I] = x[I] * x[I] + kWeight; }
__global__ void change() { gChanged *= 2; }
__global__ void stale(float *x) { if (I < gChanged) x[I] = 1; }
__global__ void captured(float *x, int n) { if (I < n) x[I] = 1; }
__global__ void node(float *x, int n) { if (I < n) x[I] = 2; }
__global__ void threaded(float *x) { x[I] = 3; }
__global__ void __launch_bounds__(256) staged(float *x) {
  __shared__ float fixed[1024];
  extern __shared__ float sized[];
  fixed[threadIdx.x] = sized[threadIdx.x] = x[I];
  __syncthreads();
  x[I] = fixed[threadIdx.x ^ 1] + sized[threadIdx.x ^ 2];
}
template <class F> struct Loop { F body; int n; };
template <class F> __global__ void each(Loop<F> loop) { if (I < loop.n) loop.body(I); }
template <class F> void forEach(int n, F body) { each<<<(n + 127) / 128, 128>>>(Loop<F>{body, n}); }

namespace Kokkos::Impl { __global__ void query_cuda_kernel_arch(int *arch) { *arch = 800; } }

// An A100 has 108 SMs of 2048 threads and 164 KiB, and 80 GiB at 2039 GB/s.
void queries() {
  cudaDeviceProp p;
  OK(cudaGetDeviceProperties(&p, 1));
  CHECK(strstr(p.name, "A100") && p.major == 8 && p.minor == 0 && p.totalGlobalMem == 80ull << 30);
  CHECK(p.multiProcessorCount == 108 && p.maxThreadsPerMultiProcessor == 2048 && p.warpSize == 32);
  CHECK(p.maxGridSize[1] == 65535 && p.maxThreadsDim[2] == 64 && p.l2CacheSize == 40 << 20);
  CHECK(p.sharedMemPerMultiprocessor == 164 << 10 && p.sharedMemPerBlockOptin == 163 << 10);
  CHECK(p.reservedSharedMemPerBlock == 1024 && p.memoryPoolsSupported && !p.clusterLaunch);
  int clock, devices, blocks;
  OK(cudaDeviceGetAttribute(&clock, cudaDevAttrMemoryClockRate, 0));
  CHECK(abs(int(2.0 * clock * p.memoryBusWidth / 8 / 1e6) - 2039) <= 1);
  OK(cudaGetDeviceCount(&devices));
  CHECK(devices == 2 && cudaSetDevice(2) == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice && cudaGetLastError() == cudaSuccess);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
  CHECK(blocks == 8);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, 256, 36 << 10));
  CHECK(blocks == 164 / (4 + 36 + 1));
  cudaFuncAttributes f;
  OK(cudaFuncGetAttributes(&f, staged));
  CHECK(f.sharedSizeBytes == 4096 && f.maxThreadsPerBlock == 256 && f.ptxVersion == 80);
  int *arch;
  OK(cudaMallocHost(&arch, sizeof(int)));
  Kokkos::Impl::query_cuda_kernel_arch<<<1, 1>>>(arch);
  CHECK(*arch == 800);
}

void memory() {
  size_t free, total, pitch;
  int *device, *pinned, *managed, values[6] = {1, 2, 3, 4, 5, 987654321}, back[6] = {};
  OK(cudaMallocPitch(&device, &pitch, 12, 2));
  OK(cudaMemcpy2D(device, pitch, values, 12, 12, 2, cudaMemcpyDefault));
  OK(cudaMallocHost(&pinned, 24));
  OK(cudaMemcpy2D(pinned, 12, device, pitch, 12, 2, cudaMemcpyDeviceToHost));
  CHECK(memcmp(pinned, values, 24) == 0);
  CHECK(cudaMemcpy(back, device, 4096, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
  OK(cudaMallocManaged(&managed, 24));
  OK(cudaMemset(managed, 1, 24));
  CHECK(managed[5] == 0x01010101);
  cudaPointerAttributes a;
  OK(cudaPointerGetAttributes(&a, managed + 1));
  CHECK(a.type == cudaMemoryTypeManaged);
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  OK(cudaMallocArray(&array, &format, 3, 2));
  OK(cudaMemcpy2DToArray(array, 0, 0, values, 12, 12, 2, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2DFromArray(back, 12, array, 0, 1, 12, 1, cudaMemcpyDeviceToHost));
  CHECK(back[2] == 987654321);
  OK(cudaFreeArray(array));
  OK(cudaFree(managed));
  OK(cudaFree(device));
  CHECK(cudaFree(device) == cudaErrorInvalidValue && cudaGetLastError() != cudaSuccess);

  // More than the machine has.
  char *huge;
  OK(cudaMalloc(&huge, 70ull << 30));
  OK(cudaMemset(huge, 7, 70ull << 30));
  OK(cudaMemGetInfo(&free, &total));
  CHECK(free == 10ull << 30 && total == 80ull << 30);
  OK(cudaFree(huge));
}

void graphs(float *x) {
  cudaStream_t main, side;
  cudaEvent_t fork;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  OK(cudaStreamCreate(&main));
  OK(cudaStreamCreate(&side));
  OK(cudaEventCreate(&fork));
  OK(cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal));
  captured<<<4, 64, 0, main>>>(x, 200);
  OK(cudaEventRecord(fork, main));
  OK(cudaStreamWaitEvent(side, fork));
  captured<<<4, 64, 0, side>>>(x, 250);
  OK(cudaStreamEndCapture(main, &graph));
  int n = 60;
  void *arguments[] = {&x, &n};
  cudaKernelNodeParams how = {(void *)node, 1, 64, 0, arguments};
  cudaGraphNode_t last;
  OK(cudaGraphAddKernelNode(&last, graph, nullptr, 0, &how));
  OK(cudaGraphInstantiate(&ready, graph));
  n = 50;
  for (int k = 0; k < 5; ++k) OK(cudaGraphLaunch(ready, main));
  OK(cudaGraphExecKernelNodeSetParams(ready, last, &how));
  OK(cudaGraphLaunch(ready, main));
}

int main(int argc, char **argv) {
  queries();
  memory();
  int n = atoi(argv[1]), trips = 7;
  float *a, *b, *c, weight = 0.5f;
  for (float **each : {&a, &b, &c}) OK(cudaMalloc(each, 2 * n * sizeof(float)));
  add<<<n / 256, 256>>>(c, a, b, n);
  add<<<n / 256, 256>>>(c, a, a + 1, n);
  add<<<n / 256, 256>>>(c, a, a + n, n);
  shaped<<<3, 128>>>('x', Shape{-3, 1.5, {10, 30}, a}, true);
  OK(cudaMemcpyToSymbol(kTrips, &trips, sizeof trips));
  OK(cudaMemcpyToSymbol(kWeight, &weight, sizeof weight));
  OK(cudaMemcpyToSymbol(gCount, &n, sizeof n));
  OK(cudaMemcpyToSymbol(gChanged, &n, sizeof n));
  repeated<<<n / 128, 256>>>(a);
  change<<<1, 1>>>();
  stale<<<n / 128, 256>>>(a);
  OK(cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  staged<<<10, 256, 100000>>>(a);
  forEach(1000, [=] __host__ __device__(int i) { a[i] = trips; });
  graphs(a);
  std::vector<std::thread> threads;
  for (int t = 0; t < 4; ++t)
    threads.emplace_back([=] {
      OK(cudaSetDevice(t % 2));
      for (int k = 0; k < 500; ++k) threaded<<<1, 32>>>(a);
    });
  for (std::thread &each : threads) each.join();
  OK(cudaGetLastError());
  puts("all answers were right");
}
