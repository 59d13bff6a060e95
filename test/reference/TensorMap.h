// A CUtensorMap, and the copies of its boxes.
#ifndef ROOFLINE_TEST_REFERENCE_TENSORMAP_H
#define ROOFLINE_TEST_REFERENCE_TENSORMAP_H

#include "Memory.h"
#include "Precision.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace roofline::reference {

inline constexpr uint64_t TensorMapSize = 128;
inline constexpr size_t MaxTensorRank = 5;

/// Writes a map at Address, for a new global object. Removes from Given what
/// describes it: Name.type, Name.extents and Name.box, and perhaps Name.strides
/// and Name.steps. The map lies wholly in its own bytes, so it can be copied.
llvm::Error encodeTensorMap(const std::string &Name, llvm::json::Object &Given,
                            uint64_t Address, Memory &Device);

enum class MapField : uint8_t {
  Address,
  Rank,
  Type,
  Box,
  Extent,
  Stride,
  Step
};

/// What tensormap.replace and tensormap.cp_fenceproxy do. A map's own bytes are
/// not counted.
llvm::Error setMapField(uint64_t Address, MapField Field, uint64_t Axis,
                        uint64_t Value, Memory &Device);
llvm::Error copyMap(uint64_t To, uint64_t From, Memory &Device);

/// A reduction stores its operand, not its result, which changes no count.
enum class BoxAction : uint8_t { Load, Prefetch, Store, Reduce, Add };

struct BoxCopy {
  BoxAction Action;
  uint64_t MapAddress, SharedAddress;
  /// The registers that hold the first element's coordinates.
  llvm::ArrayRef<uint64_t> Corner;
};

/// Copies element by element, and returns the size of the box in bytes.
llvm::Expected<uint64_t> copyBox(const BoxCopy &Copy, Memory &Device,
                                 Flops &Counted);

} // namespace roofline::reference

#endif
