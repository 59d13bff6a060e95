#ifndef ROOFLINE_RUNTIME_RECORD_ADDRESSMAP_H
#define ROOFLINE_RUNTIME_RECORD_ADDRESSMAP_H

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace roofline {

/// Where a pointer leads, in one word. It holds no address, so two runs give
/// the same trace.
struct Place {
  uint64_t Offset : 40 = 0;
  /// From 1. With none, the offset says whether the pointer is set.
  uint64_t Allocation : 24 = 0;
};

/// Numbers the allocations that are alive. A number is used again once it is
/// free, so that a loop which allocates repeats its launches exactly.
class AddressMap {
public:
  uint32_t add(uintptr_t Begin, size_t Bytes);
  /// The number that it had; 0 if no allocation starts there.
  uint32_t remove(uintptr_t Begin);
  /// A pointer just past the end belongs to its allocation, as in C++.
  Place placeOf(uintptr_t Address) const;

private:
  struct Extent {
    size_t Bytes;
    uint32_t Number;
  };
  std::map<uintptr_t, Extent> ByStart;
  std::vector<uint32_t> Freed;
};

} // namespace roofline

#endif
