// Compares the resident blocks with those of the toolkit's own calculator, for
// every built-in NVIDIA GPU that it knows.

#include "model/time/Occupancy.h"

#include "llvm/Support/FormatVariadic.h"

#include <cuda_occupancy.h>
#include <random>

using namespace llvm;
using namespace roofline;

/// Nothing if the calculator does not know the GPU.
static std::optional<int> blocksByToolkit(const Gpu &On, const Resources &Uses,
                                          int Threads) {
  Multiprocessor Sm(On);
  cudaOccDeviceProp Device;
  Device.computeMajor = On.capability() / 10;
  Device.computeMinor = On.capability() % 10;
  Device.maxThreadsPerBlock = 1024;
  Device.maxThreadsPerMultiprocessor = static_cast<int>(Sm.Threads);
  Device.regsPerBlock = Device.regsPerMultiprocessor = 65536;
  Device.warpSize = 32;
  Device.sharedMemPerBlock = 48 << 10;
  Device.sharedMemPerMultiprocessor = Sm.SharedBytes;
  Device.numSms = 1;
  Device.reservedSharedMemPerBlock = Sm.ReservedSharedBytes;
  Device.sharedMemPerBlockOptin = Sm.SharedBytes - Sm.ReservedSharedBytes;
  cudaOccFuncAttributes Kernel;
  Kernel.maxThreadsPerBlock = 1024;
  Kernel.numRegs = static_cast<int>(Uses.Registers);
  Kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  Kernel.maxDynamicSharedSizeBytes = Device.sharedMemPerBlockOptin;
  Kernel.numBlockBarriers = 1;
  cudaOccDeviceState State;
  cudaOccResult Result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&Result, &Device, &Kernel, &State,
                                              Threads, Uses.SharedBytes) !=
      CUDA_OCC_SUCCESS)
    return std::nullopt;
  return Result.activeBlocksPerMultiprocessor;
}

int main() {
  constexpr int CasesPerGpu = 5000;
  std::mt19937 Random(CasesPerGpu);
  GpuRegistry Known = cantFail(GpuRegistry::load({}));
  int Compared = 0, Wrong = 0;
  for (const Gpu &On : Known.all())
    for (int Case = 0; Case < CasesPerGpu && On.capability() != 0; ++Case) {
      auto UpTo = [&](int64_t Most) {
        return 1 + static_cast<int64_t>(Random() % Most >> Random() % 4);
      };
      Resources Uses{UpTo(255), Case % 2 == 0 ? 0 : UpTo(240000) >> Case % 7};
      auto Threads = static_cast<int>(UpTo(1024));
      std::optional<int> Theirs = blocksByToolkit(On, Uses, Threads);
      int64_t Ours =
          occupancyOf(Uses, Threads, 32, Multiprocessor(On)).BlocksPerSm;
      Compared += Theirs ? 1 : 0;
      if (Theirs && Theirs != Ours && ++Wrong <= 20)
        outs() << formatv("{0}, {1} threads, {2} registers, {3} bytes: {4} "
                          "blocks, not {5}\n",
                          On.Name, Threads, Uses.Registers, Uses.SharedBytes,
                          Ours, *Theirs);
    }
  outs() << Compared << " cases, " << Wrong << " wrong\n";
  return Wrong == 0 ? 0 : 1;
}
