#ifndef ROOFLINE_RUNTIME_STANDIN_MEMORY_H
#define ROOFLINE_RUNTIME_STANDIN_MEMORY_H

#include "runtime/standin/StandIn.h"

namespace roofline::standin {

/// A copy between the host and a part of an allocation.
struct HostCopy {
  size_t Offset = 0, Bytes = 0, Hash = 0;
};

struct Allocation {
  char *Begin = nullptr;
  size_t Bytes = 0;
  MemoryKind Kind = MemoryKind::Device;
  int Device = 0;
  /// False for the program's own memory, which it has only registered.
  bool IsOurs = true;
  /// What has been written to it and is kept; at most its size.
  size_t KeptBytes = 0;
  /// Whether a kernel has had a pointer to it, and so may have written it.
  bool WasPassed = false;
  /// 4 or 8 if one may have written floats or doubles.
  size_t ResultBytes = 0;
  std::optional<HostCopy> LastCopy;

  bool isOnHost() const { return Kind == MemoryKind::Pinned; }
  /// Whether the host reads and writes it with no call.
  bool isShared() const { return isOnHost() || Kind == MemoryKind::Managed; }
  /// In \p Bytes of its contents at \p At, puts the user's value in the place
  /// of the zeros that kernels would have replaced.
  void showResults(char *At, size_t Bytes) const;
};

/// All memory is the host's. A page is committed only when it is written.
class Memory {
public:
  /// The caller must hold the lock.
  static Memory &get();

  /// Null if there is no room.
  char *allocate(size_t Bytes, MemoryKind Kind);
  void adopt(void *Begin, size_t Bytes);
  bool release(void *Begin);
  /// As a reset does.
  void releaseDevice();

  /// Null for memory that CUDA does not know.
  Allocation *find(const void *Address);
  Allocation &operator[](uint32_t Number) { return All[Number]; }
  Place placeOf(const void *Address) const {
    return Addresses.placeOf(reinterpret_cast<uintptr_t>(Address));
  }
  const AddressMap &addresses() const { return Addresses; }
  size_t usedBytes() { return Used[CurrentDevice]; }

  /// Whether a write of \p Bytes is to be done. Small ones always are, since
  /// programs read back what decides their sizes. Large ones are up to a limit.
  bool keeps(Allocation &Into, size_t Bytes);
  /// Sets bytes to zero, and gives their pages back.
  void clear(Allocation &In, char *Begin, size_t Bytes);

private:
  void add(const Allocation &New);

  AddressMap Addresses;
  std::unordered_map<uint32_t, Allocation> All;
  /// By device.
  std::map<int, size_t> Used;
  size_t KeptBytes = 0;
};

cudaError_t allocate(void **Pointer, size_t Bytes, MemoryKind Kind);
cudaError_t release(void *Pointer);

} // namespace roofline::standin

#endif
