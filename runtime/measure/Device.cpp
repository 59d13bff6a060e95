#include "runtime/measure/Device.h"

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

namespace roofline::measure {

static void check(cudaError_t Status, const std::string &Failure) {
  if (Status != cudaSuccess)
    throw std::runtime_error(Failure + ": " + cudaGetErrorString(Status));
}

template <typename Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

template <typename Handle, typename Create>
static Owned<Handle> own(cudaError_t (*Destroy)(Handle), Create Make) {
  Handle Made = nullptr;
  check(Make(&Made), "cannot set up the timing");
  return {Made, Destroy};
}

static int countDevices() {
  // The runtime would call a missing driver too old.
  if (int Version = 0;
      cudaDriverGetVersion(&Version) != cudaSuccess || Version == 0)
    throw std::runtime_error("no GPU to measure: there is no NVIDIA driver");
  int Count = 0;
  check(cudaGetDeviceCount(&Count), "no GPU to measure");
  return Count;
}

DeviceFacts openDevice(int Number) {
  if (int Count = countDevices(); Number >= Count)
    throw std::runtime_error("there is no GPU " + std::to_string(Number) +
                             "; CUDA sees " + std::to_string(Count) +
                             ", numbered from 0");
  std::string Failure = "cannot use GPU " + std::to_string(Number);
  check(cudaSetDevice(Number), Failure);
  cudaDeviceProp Has{};
  check(cudaGetDeviceProperties(&Has, Number), Failure);
  DeviceFacts Facts;
  Facts.Name = Has.name;
  Facts.Arch = Has.major * 10 + Has.minor;
  Facts.Sms = Has.multiProcessorCount;
  Facts.ThreadsPerSm = Has.maxThreadsPerMultiProcessor;
  Facts.BlocksPerSm = Has.maxBlocksPerMultiProcessor;
  Facts.RegistersPerSm = Has.regsPerMultiprocessor;
  Facts.SharedBytesPerSm = Has.sharedMemPerMultiprocessor;
  Facts.L2Bytes = Has.l2CacheSize;
  check(cudaDeviceGetAttribute(&Facts.ClockKhz, cudaDevAttrClockRate, Number),
        Failure);
  size_t Total = 0;
  check(cudaMemGetInfo(&Facts.FreeBytes, &Total), Failure);
  return Facts;
}

Buffer::Buffer(size_t Bytes) {
  std::string Failure =
      "cannot allocate " + std::to_string(Bytes >> 10) + " KiB on the GPU";
  check(cudaMalloc(&Address, Bytes), Failure);
  check(cudaMemset(Address, 0, Bytes), Failure);
}

Buffer::~Buffer() { cudaFree(Address); }

static std::string cannotRun(const Benchmark &Of) {
  return std::string("cannot run the benchmark for ") + Of.Key;
}

unsigned residentBlocks(const Benchmark &Of) {
  int Blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, kernelFor(Of),
                                                      BlockThreads, 0),
        cannotRun(Of));
  if (Blocks == 0)
    throw std::runtime_error(cannotRun(Of) + ": no block fits an SM");
  return Blocks;
}

static cudaError_t start(Launch &What, cudaStream_t On) {
  void *Parameters[] = {&What.In};
  return cudaLaunchKernel(kernelFor(*What.Of), What.Blocks, BlockThreads,
                          Parameters, 0, On);
}

template <typename Work>
static double secondsFor(const Benchmark &Of, Work Submit) {
  auto Before = own(cudaEventDestroy, cudaEventCreate);
  auto After = own(cudaEventDestroy, cudaEventCreate);
  std::string Failure = cannotRun(Of);
  check(cudaEventRecord(Before.get()), Failure);
  check(Submit(), Failure);
  check(cudaEventRecord(After.get()), Failure);
  check(cudaEventSynchronize(After.get()), Failure);
  float Milliseconds = 0;
  check(cudaEventElapsedTime(&Milliseconds, Before.get(), After.get()),
        Failure);
  return Milliseconds / 1e3;
}

double timeLaunch(Launch What) {
  return secondsFor(*What.Of, [&] { return start(What, nullptr); });
}

double timeChain(Launch What, unsigned Count) {
  std::string Failure = cannotRun(*What.Of);
  auto Stream = own(cudaStreamDestroy, cudaStreamCreate);
  check(cudaStreamBeginCapture(Stream.get(), cudaStreamCaptureModeGlobal),
        Failure);
  for (unsigned I = 0; I < Count; ++I)
    check(start(What, Stream.get()), Failure);
  auto Graph = own(cudaGraphDestroy, [&](cudaGraph_t *Into) {
    return cudaStreamEndCapture(Stream.get(), Into);
  });
  auto Chain = own(cudaGraphExecDestroy, [&](cudaGraphExec_t *Into) {
    return cudaGraphInstantiate(Into, Graph.get(), 0);
  });
  auto Submit = [&] { return cudaGraphLaunch(Chain.get(), nullptr); };
  // The first run uploads the graph, and the timed one queues up behind it.
  check(Submit(), Failure);
  return secondsFor(*What.Of, Submit);
}

} // namespace roofline::measure
