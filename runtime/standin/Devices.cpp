#include "runtime/standin/Devices.h"

#include <climits>
#include <cstring>

namespace roofline::standin {

int64_t attributeOf(const StandInSettings &Machine, cudaDeviceAttr Which) {
  // GPU files give the bandwidth, and programs compute that from a clock and a
  // width. Any pair with the right product will do.
  constexpr int64_t BusBits = 4096;
  switch (Which) {
  case cudaDevAttrMaxThreadsPerBlock:
  case cudaDevAttrMaxBlockDimX:
  case cudaDevAttrMaxBlockDimY:
    return MostBlockThreads;
  case cudaDevAttrMaxBlockDimZ:
    return 64;
  case cudaDevAttrMaxGridDimX:
  case cudaDevAttrMaxPitch:
    return INT_MAX;
  case cudaDevAttrMaxGridDimY:
  case cudaDevAttrMaxGridDimZ:
    return 65535;
  case cudaDevAttrMaxSharedMemoryPerBlock:
    return UsualSharedBytes;
  case cudaDevAttrMaxSharedMemoryPerBlockOptin:
    return Machine.SharedBytes - Machine.ReservedSharedBytes;
  case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
    return Machine.SharedBytes;
  case cudaDevAttrReservedSharedMemoryPerBlock:
    return Machine.ReservedSharedBytes;
  case cudaDevAttrTotalConstantMemory:
    return 64 << 10;
  case cudaDevAttrWarpSize:
    return WarpSize;
  case cudaDevAttrTexturePitchAlignment:
    return 32;
  case cudaDevAttrMaxRegistersPerBlock:
  case cudaDevAttrMaxRegistersPerMultiprocessor:
    return Machine.Registers;
  case cudaDevAttrClockRate:
    return Machine.ClockKhz;
  case cudaDevAttrTextureAlignment:
  case cudaDevAttrSurfaceAlignment:
    return 512;
  case cudaDevAttrMultiProcessorCount:
    return Machine.Sms;
  case cudaDevAttrMemoryClockRate:
    return Machine.DramBytesPerSecond / (2 * BusBits / CHAR_BIT) / 1000;
  case cudaDevAttrGlobalMemoryBusWidth:
    return BusBits;
  case cudaDevAttrL2CacheSize:
    return Machine.L2Bytes;
  case cudaDevAttrMaxThreadsPerMultiProcessor:
    return Machine.Threads;
  case cudaDevAttrMaxBlocksPerMultiprocessor:
    return Machine.Blocks;
  case cudaDevAttrAsyncEngineCount:
    return 2;
  case cudaDevAttrComputeCapabilityMajor:
    return Machine.Capability / 10;
  case cudaDevAttrComputeCapabilityMinor:
    return Machine.Capability % 10;
  case cudaDevAttrSingleToDoublePrecisionPerfRatio:
    return Machine.Fp32PerFp64;
  case cudaDevAttrClusterLaunch:
    return Machine.Capability >= 90 ? 1 : 0;
  case cudaDevAttrMaxTexture1DLinearWidth:
    return 1 << 28;
  case cudaDevAttrMaxTexture1DWidth:
  case cudaDevAttrMaxTexture1DMipmappedWidth:
  case cudaDevAttrMaxTexture2DWidth:
  case cudaDevAttrMaxTexture2DHeight:
  case cudaDevAttrMaxTexture3DWidth:
  case cudaDevAttrMaxTexture3DHeight:
  case cudaDevAttrMaxTexture3DDepth:
    return 16384;
  case cudaDevAttrGpuOverlap:
  case cudaDevAttrCanMapHostMemory:
  case cudaDevAttrConcurrentKernels:
  case cudaDevAttrUnifiedAddressing:
  case cudaDevAttrStreamPrioritiesSupported:
  case cudaDevAttrGlobalL1CacheSupported:
  case cudaDevAttrLocalL1CacheSupported:
  case cudaDevAttrManagedMemory:
  case cudaDevAttrConcurrentManagedAccess:
  case cudaDevAttrComputePreemptionSupported:
  case cudaDevAttrCanUseHostPointerForRegisteredMem:
  case cudaDevAttrCooperativeLaunch:
  case cudaDevAttrHostRegisterSupported:
  case cudaDevAttrMemoryPoolsSupported:
    return 1;
  default:
    return 0;
  }
}

bool isDevice(int Device) {
  return Device >= 0 && Device < Locked()->Machine.Devices;
}

static cudaError_t writeProperties(char *Into, int Device, bool IsCuda12) {
  constexpr size_t NameBytes = 256, AfterIdentity = 288;
  if (!isDevice(Device))
    return fail(cudaErrorInvalidDevice);
  if (!Into)
    return fail(cudaErrorInvalidValue);
  Locked Own;
  Own->noteQuery();
  const StandInSettings &Machine = Own->Machine;
  std::memset(Into, 0, IsCuda12 ? 1032 : 1008);
  Machine.Name.copy(Into, NameBytes - 1);
  // The first byte of the UUID, which tells devices apart.
  Into[NameBytes] = static_cast<char>(Device + 1);
  size_t At = AfterIdentity;
  auto Put = [&](auto Value) {
    At += -At % sizeof(Value);
    std::memcpy(Into + At, &Value, sizeof(Value));
    At += sizeof(Value);
  };
  auto PutInts = [&](int Count, cudaDeviceAttr Which) {
    for (; Count > 0; --Count)
      Put(static_cast<int>(attributeOf(Machine, Which)));
  };
  Put(Machine.MemoryBytes);
#define INT_PROPERTY(Name) PutInts(1, cudaDevAttr##Name);
#define CUDA12_PROPERTY(Name) PutInts(IsCuda12 ? 1 : 0, cudaDevAttr##Name);
#define PROPERTIES(Count, Name) PutInts(Count, cudaDevAttr##Name);
#define SIZE_PROPERTY(Name) Put(attributeOf(Machine, cudaDevAttr##Name));
#include "runtime/standin/Properties.def"
  return cudaSuccess;
}

RUNTIME_CALL(cudaGetDeviceProperties, (char *Into, int Device)) {
  return writeProperties(Into, Device, false);
}
RUNTIME_CALL(cudaGetDeviceProperties_v2, (char *Into, int Device)) {
  return writeProperties(Into, Device, true);
}

RUNTIME_CALL(cudaDeviceGetAttribute,
             (int *Value, cudaDeviceAttr Which, int Device)) {
  if (!isDevice(Device))
    return fail(cudaErrorInvalidDevice);
  Locked Own;
  Own->noteQuery();
  return give(Value, static_cast<int>(attributeOf(Own->Machine, Which)));
}

RUNTIME_CALL(cudaGetDeviceCount, (int *Count)) {
  return give(Count, static_cast<int>(Locked()->Machine.Devices));
}
RUNTIME_CALL(cudaGetDevice, (int *Device)) {
  return give(Device, CurrentDevice);
}
RUNTIME_CALL(cudaChooseDevice, (int *Device)) { return give(Device, 0); }
RUNTIME_CALL(cudaSetDevice, (int Device)) {
  if (!isDevice(Device))
    return fail(cudaErrorInvalidDevice);
  CurrentDevice = Device;
  return cudaSuccess;
}
RUNTIME_CALL(cudaRuntimeGetVersion, (int *Version)) {
  return give(Version, static_cast<int>(Locked()->Machine.RuntimeVersion));
}
RUNTIME_CALL(cudaDriverGetVersion, (int *Version)) {
  return cudaRuntimeGetVersion(Version);
}
RUNTIME_CALL(cudaDeviceCanAccessPeer, (int *Can, int Device, int Peer)) {
  return give(Can, Device != Peer ? 1 : 0);
}
RUNTIME_CALL(cudaDeviceGetPCIBusId, (char *Into, int Bytes, int Device)) {
  std::snprintf(Into, Bytes, "0000:%02x:00.0", Device + 1);
  return cudaSuccess;
}
RUNTIME_CALL(cudaGetDeviceFlags, (unsigned *Flags)) { return give(Flags, 0); }
RUNTIME_CALL(cudaDeviceGetCacheConfig, (cudaFuncCache * Choice)) {
  return give(Choice, cudaFuncCachePreferNone);
}
RUNTIME_CALL(cudaDeviceGetStreamPriorityRange, (int *Least, int *Greatest)) {
  if (Least)
    *Least = 0;
  if (Greatest)
    *Greatest = -5;
  return cudaSuccess;
}

static std::map<cudaLimit, size_t> &limits() {
  static auto &All =
      *new std::map<cudaLimit, size_t>{{cudaLimitStackSize, 1024},
                                       {cudaLimitPrintfFifoSize, 1 << 20},
                                       {cudaLimitMallocHeapSize, 8 << 20}};
  return All;
}
RUNTIME_CALL(cudaDeviceSetLimit, (cudaLimit Which, size_t Value)) {
  Locked Own;
  return give(&limits()[Which], Value);
}
RUNTIME_CALL(cudaDeviceGetLimit, (size_t *Value, cudaLimit Which)) {
  Locked Own;
  return give(Value, limits()[Which]);
}

NO_EFFECT(cudaInitDevice)
NO_EFFECT(cudaSetDeviceFlags)
NO_EFFECT(cudaDeviceEnablePeerAccess)
NO_EFFECT(cudaDeviceDisablePeerAccess)
NO_EFFECT(cudaDeviceSetCacheConfig)
NO_EFFECT(cudaDeviceSetSharedMemConfig)
NO_EFFECT(cudaCtxResetPersistingL2Cache)
NO_EFFECT(cudaProfilerStart)
NO_EFFECT(cudaProfilerStop)

} // namespace roofline::standin
