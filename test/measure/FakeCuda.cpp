// Stands in for the CUDA runtime under the real host code of roofline-measure.
// Its one GPU is made up: an iteration of any kernel takes 1 us, an empty
// kernel takes 3 us, and two of every three timings are half as long again.
//
// FAKE_NAME, FAKE_ARCH and FAKE_FREE_MIB describe the GPU. FAKE_FAULT names a
// benchmark that fails, and FAKE_INSTANT one that takes no time.

#include "runtime/measure/Benchmarks.h"

#include <cuda_runtime_api.h>

#include <cstdlib>
#include <map>
#include <string>

using namespace roofline::measure;

namespace {
struct FakeGpu {
  std::map<const void *, size_t> Buffers;
  bool Capturing = false;
  double Now = 0, Graph = 0;
  std::map<cudaEvent_t, double> Events;
  unsigned Timings = 0;
};
} // namespace

// CUDA's functions take no context.
static FakeGpu Gpu;

static std::string setting(const char *Name, const char *Otherwise = "") {
  const char *Value = std::getenv(Name);
  return Value ? Value : Otherwise;
}

template <typename T, typename U> static cudaError_t give(T *Into, U Value) {
  *Into = Value;
  return cudaSuccess;
}

template <typename T> static cudaError_t create(T **Into) {
  return give(Into, reinterpret_cast<T *>(new char));
}

static cudaError_t destroy(void *Handle) {
  delete static_cast<char *>(Handle);
  return cudaSuccess;
}

const void *roofline::measure::kernelFor(const Benchmark &Of) { return &Of; }

const char *cudaGetErrorString(cudaError_t) { return "a fake fault"; }
cudaError_t cudaDriverGetVersion(int *Version) { return give(Version, 1); }
cudaError_t cudaGetDeviceCount(int *Count) { return give(Count, 1); }
cudaError_t cudaSetDevice(int) { return cudaSuccess; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *Has, int) {
  setting("FAKE_NAME", "Fake GPU").copy(Has->name, sizeof(Has->name) - 1);
  int Arch = std::stoi(setting("FAKE_ARCH", "89"));
  Has->major = Arch / 10;
  Has->minor = Arch % 10;
  Has->multiProcessorCount = 25;
  Has->maxThreadsPerMultiProcessor = 1280;
  Has->maxBlocksPerMultiProcessor = 10;
  Has->regsPerMultiprocessor = 32768;
  Has->sharedMemPerMultiprocessor = 80 << 10;
  Has->l2CacheSize = 4 << 20;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Which, int) {
  return give(Value, Which == cudaDevAttrClockRate ? 1234000 : 0);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                          const void *,
                                                          int Threads, size_t) {
  return give(Blocks, 1280 / Threads);
}

cudaError_t cudaMemGetInfo(size_t *Free, size_t *) {
  return give(Free, std::stoul(setting("FAKE_FREE_MIB", "1024")) << 20);
}

cudaError_t cudaMalloc(void **Address, size_t Bytes) {
  create(Address);
  Gpu.Buffers[*Address] = Bytes;
  return cudaSuccess;
}

cudaError_t cudaMemset(void *, int, size_t) { return cudaSuccess; }
cudaError_t cudaFree(void *Address) {
  Gpu.Buffers.erase(Address);
  return destroy(Address);
}

cudaError_t cudaLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                             void **Parameters, size_t, cudaStream_t) {
  const auto &Of = *static_cast<const Benchmark *>(Kernel);
  const auto &In = *static_cast<const Arguments *>(Parameters[0]);
  bool Empty = Of.What == Kind::Latency;
  bool InBounds = In.Step < In.Chunks && In.Seed < In.Chunks &&
                  In.Chunks * ChunkBytes <= Gpu.Buffers[In.Data] &&
                  sizeof(unsigned) * Grid.x * Block.x <= Gpu.Buffers[In.Sink];
  if (setting("FAKE_FAULT") == Of.Key || !(Empty || InBounds))
    return cudaErrorIllegalAddress;
  if (setting("FAKE_INSTANT") != Of.Key)
    (Gpu.Capturing ? Gpu.Graph : Gpu.Now) += Empty ? 3 : In.Iterations;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *Event) { return create(Event); }
cudaError_t cudaEventDestroy(cudaEvent_t Event) { return destroy(Event); }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t Event, cudaStream_t) {
  return give(&Gpu.Events[Event], Gpu.Now);
}

cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t Start,
                                 cudaEvent_t End) {
  double Noise = ++Gpu.Timings % 3 == 0 ? 1 : 1.5;
  return give(Milliseconds,
              Noise * (Gpu.Events[End] - Gpu.Events[Start]) / 1e3);
}

cudaError_t cudaStreamCreate(cudaStream_t *Stream) { return create(Stream); }
cudaError_t cudaStreamDestroy(cudaStream_t Stream) { return destroy(Stream); }
cudaError_t cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode) {
  Gpu.Graph = 0;
  return give(&Gpu.Capturing, true);
}

cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t *Graph) {
  Gpu.Capturing = false;
  return create(Graph);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Chain, cudaGraph_t,
                                 unsigned long long) {
  return create(Chain);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t) {
  return give(&Gpu.Now, Gpu.Now + Gpu.Graph);
}

cudaError_t cudaGraphDestroy(cudaGraph_t Graph) { return destroy(Graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Chain) {
  return destroy(Chain);
}
