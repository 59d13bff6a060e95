#include "runtime/standin/Memory.h"

#include "runtime/standin/Streams.h"

#include <cstring>
#include <sys/mman.h>

namespace roofline::standin {

/// Smaller allocations come from the heap, and smaller writes are always kept.
constexpr size_t LargeBytes = 64 << 10;
/// Of the GPU's allocations and rows. It also keeps the end of one allocation
/// from being the start of the next.
constexpr size_t Alignment = 512;

static size_t roundedUp(size_t Bytes, size_t Unit) {
  return (Bytes + Unit - 1) / Unit * Unit;
}

template <typename Real>
static void replaceZeros(char *At, size_t Bytes, Real By) {
  constexpr size_t Size = sizeof(Real);
  for (; Bytes >= Size; Bytes -= Size, At += Size) {
    Real Old;
    std::memcpy(&Old, At, sizeof(Old));
    if (Old == 0)
      std::memcpy(At, &By, sizeof(By));
  }
}

void Allocation::showResults(char *At, size_t Bytes) const {
  double Value = StandIn::get().Machine.Results;
  if (Value != 0 && ResultBytes == sizeof(float))
    replaceZeros(At, Bytes, static_cast<float>(Value));
  if (Value != 0 && ResultBytes == sizeof(double))
    replaceZeros(At, Bytes, Value);
}

Memory &Memory::get() {
  static Memory &Own = *new Memory;
  return Own;
}

void Memory::add(const Allocation &New) {
  uint32_t Number =
      Addresses.add(reinterpret_cast<uintptr_t>(New.Begin), New.Bytes);
  All[Number] = New;
  Used[New.Device] += New.isOnHost() ? 0 : New.Bytes;
  StandIn::get().record("allocate", Number, New.Device, New.Kind, New.Bytes);
}

char *Memory::allocate(size_t Bytes, MemoryKind Kind) {
  // A program that does not fit goes on, so that the report can say by how
  // much. One that allocates until it fails must still come to an end.
  constexpr size_t Overdraft = 8, Largest = size_t{1} << 39;
  if (Bytes > Largest ||
      usedBytes() + Bytes > Overdraft * StandIn::get().Machine.MemoryBytes)
    return nullptr;
  size_t Padded = roundedUp(Bytes + 1, Alignment);
  void *Begin = Bytes < LargeBytes
                    ? std::aligned_alloc(Alignment, Padded)
                    : mmap(nullptr, Padded, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (!Begin || Begin == MAP_FAILED)
    return nullptr;
  if (Bytes < LargeBytes)
    std::memset(Begin, 0, Padded);
  add({static_cast<char *>(Begin), Bytes, Kind, CurrentDevice});
  return static_cast<char *>(Begin);
}

void Memory::adopt(void *Begin, size_t Bytes) {
  add({static_cast<char *>(Begin), Bytes, MemoryKind::Pinned, CurrentDevice,
       false});
}

bool Memory::release(void *Begin) {
  uint32_t Number = Addresses.remove(reinterpret_cast<uintptr_t>(Begin));
  if (Number == 0)
    return false;
  Allocation Old = All.extract(Number).mapped();
  Used[Old.Device] -= Old.isOnHost() ? 0 : Old.Bytes;
  KeptBytes -= Old.KeptBytes;
  if (Old.IsOurs && Old.Bytes < LargeBytes)
    std::free(Begin);
  else if (Old.IsOurs)
    munmap(Begin, roundedUp(Old.Bytes + 1, Alignment));
  StandIn::get().record("free", Number);
  return true;
}

void Memory::releaseDevice() {
  std::map<uint32_t, char *> InOrder;
  for (const auto &[Number, Each] : All)
    if (Each.Device == CurrentDevice && Each.Kind == MemoryKind::Device)
      InOrder[Number] = Each.Begin;
  for (auto [Number, Begin] : InOrder)
    release(Begin);
}

Allocation *Memory::find(const void *Address) {
  Place At = placeOf(Address);
  return At.Allocation == 0 ? nullptr : &All[At.Allocation];
}

bool Memory::keeps(Allocation &Into, size_t Bytes) {
  constexpr size_t MostKept = 256 << 20;
  size_t More = std::min(Bytes, Into.Bytes - Into.KeptBytes);
  if (Into.isShared())
    return true;
  if (More != 0 && Bytes >= LargeBytes && KeptBytes + More > MostKept)
    return false;
  Into.KeptBytes += More;
  KeptBytes += More;
  return true;
}

void Memory::clear(Allocation &In, char *Begin, size_t Bytes) {
  if (In.KeptBytes == 0 && !In.isShared())
    return;
  if (Bytes < LargeBytes || !In.IsOurs) {
    std::memset(Begin, 0, Bytes);
    return;
  }
  auto Page = static_cast<size_t>(getpagesize());
  size_t Head = -reinterpret_cast<uintptr_t>(Begin) % Page,
         Whole = (Bytes - Head) / Page * Page;
  std::memset(Begin, 0, Head);
  madvise(Begin + Head, Whole, MADV_DONTNEED);
  std::memset(Begin + Head + Whole, 0, Bytes - Head - Whole);
  if (Bytes == In.Bytes)
    KeptBytes -= std::exchange(In.KeptBytes, 0);
}

cudaError_t allocate(void **Pointer, size_t Bytes, MemoryKind Kind) {
  if (!Pointer || Bytes == 0)
    return give(Pointer, nullptr);
  Locked Own;
  *Pointer = Memory::get().allocate(Bytes, Kind);
  return *Pointer ? cudaSuccess : fail(cudaErrorMemoryAllocation);
}

cudaError_t release(void *Pointer) {
  Locked Own;
  return !Pointer || Memory::get().release(Pointer)
             ? cudaSuccess
             : fail(cudaErrorInvalidValue);
}

// For a library that may be given a device's memory, and uses it directly.
EXPORTED(void, rooflineSees, (const char *Name, void *First, void *Second)) {
  Locked Own;
  auto IsOnDevice = [](void *Buffer) {
    Allocation *In = Memory::get().find(Buffer);
    if (!In || In->isOnHost())
      return false;
    // Its contents may now be anything.
    Memory::get().keeps(*In, 1);
    In->LastCopy.reset();
    return true;
  };
  if (bool Has = IsOnDevice(First); IsOnDevice(Second) || Has)
    Own->record("library", Name);
}

RUNTIME_CALL(cudaMalloc, (void **Pointer, size_t Bytes)) {
  return allocate(Pointer, Bytes, MemoryKind::Device);
}
RUNTIME_CALL(cudaMallocAsync, (void **Pointer, size_t Bytes)) {
  return cudaMalloc(Pointer, Bytes);
}
RUNTIME_CALL(cudaMallocFromPoolAsync, (void **Pointer, size_t Bytes)) {
  return cudaMalloc(Pointer, Bytes);
}
RUNTIME_CALL(cudaMallocManaged, (void **Pointer, size_t Bytes)) {
  return allocate(Pointer, Bytes, MemoryKind::Managed);
}
RUNTIME_CALL(cudaMallocHost, (void **Pointer, size_t Bytes)) {
  return allocate(Pointer, Bytes, MemoryKind::Pinned);
}
RUNTIME_CALL(cudaHostAlloc, (void **Pointer, size_t Bytes)) {
  return cudaMallocHost(Pointer, Bytes);
}
RUNTIME_CALL(cudaMallocPitch,
             (void **Pointer, size_t *Pitch, size_t Width, size_t Height)) {
  give(Pitch, roundedUp(Width, Alignment));
  return cudaMalloc(Pointer, roundedUp(Width, Alignment) * Height);
}
RUNTIME_CALL(cudaMalloc3D, (cudaPitchedPtr * Into, cudaExtent Size)) {
  *Into = {nullptr, 0, Size.width, Size.height};
  return cudaMallocPitch(&Into->ptr, &Into->pitch, Size.width,
                         Size.height * Size.depth);
}

RUNTIME_CALL(cudaFree, (void *Pointer)) {
  waitForDevice();
  return release(Pointer);
}
RUNTIME_CALL(cudaFreeHost, (void *Pointer)) { return release(Pointer); }
RUNTIME_CALL(cudaFreeAsync, (void *Pointer, cudaStream_t On)) {
  Locked Own;
  // A graph needs its memory each time that it is launched.
  return streamOf(On).captured() ? cudaSuccess : release(Pointer);
}
RUNTIME_CALL(cudaDeviceReset, ()) {
  Locked Own;
  Memory::get().releaseDevice();
  return waitForDevice();
}
RUNTIME_CALL(cudaThreadExit, ()) { return cudaDeviceReset(); }

RUNTIME_CALL(cudaHostRegister, (void *Pointer, size_t Bytes)) {
  Locked Own;
  Memory::get().adopt(Pointer, Bytes);
  return cudaSuccess;
}
RUNTIME_CALL(cudaHostUnregister, (void *Pointer)) { return release(Pointer); }
RUNTIME_CALL(cudaHostGetDevicePointer, (void **OnDevice, void *OnHost)) {
  return give(OnDevice, OnHost);
}

RUNTIME_CALL(cudaMemGetInfo, (size_t *Free, size_t *Total)) {
  Locked Own;
  Own->noteQuery();
  auto Capacity = static_cast<size_t>(Own->Machine.MemoryBytes);
  if (Free)
    *Free = Capacity - std::min(Capacity, Memory::get().usedBytes());
  if (Total)
    *Total = Capacity;
  return cudaSuccess;
}

// Member by member, since CUDA 12 has fewer.
RUNTIME_CALL(cudaPointerGetAttributes,
             (cudaPointerAttributes * Into, void *Pointer)) {
  Locked Own;
  const Allocation *In = Memory::get().find(Pointer);
  Into->type = !In              ? cudaMemoryTypeUnregistered
               : In->isOnHost() ? cudaMemoryTypeHost
               : In->isShared() ? cudaMemoryTypeManaged
                                : cudaMemoryTypeDevice;
  Into->device = In ? In->Device : cudaInvalidDeviceId;
  Into->devicePointer = In ? Pointer : nullptr;
  Into->hostPointer = !In || In->isShared() ? Pointer : nullptr;
  return cudaSuccess;
}

RUNTIME_CALL(cudaDeviceGetDefaultMemPool, (cudaMemPool_t * Pool)) {
  return give(Pool, emptyHandle<cudaMemPool_t>());
}
RUNTIME_CALL(cudaDeviceGetMemPool, (cudaMemPool_t * Pool)) {
  return cudaDeviceGetDefaultMemPool(Pool);
}
RUNTIME_CALL(cudaMemPoolCreate, (cudaMemPool_t * Pool)) {
  return cudaDeviceGetDefaultMemPool(Pool);
}
NO_EFFECT(cudaDeviceSetMemPool)
NO_EFFECT(cudaMemPoolDestroy)
NO_EFFECT(cudaMemPoolSetAttribute)
NO_EFFECT(cudaMemPoolSetAccess)
NO_EFFECT(cudaMemPoolTrimTo)
// The report says that the migration of managed memory is not counted.
NO_EFFECT(cudaMemAdvise)
NO_EFFECT(cudaMemAdvise_v2)
NO_EFFECT(cudaMemPrefetchAsync)
NO_EFFECT(cudaMemPrefetchAsync_v2)

} // namespace roofline::standin
