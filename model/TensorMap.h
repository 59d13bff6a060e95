#ifndef ROOFLINE_MODEL_TENSORMAP_H
#define ROOFLINE_MODEL_TENSORMAP_H

// A tensor map tells the copy engine of Hopper and later GPUs what a tile is.
// Its bytes are opaque, so a launch has what it was encoded from, as arguments:
//
//   a.type = 9 (bf16), a.extents[0] = 4096, a.extents[1] = 4096,
//   a.strides[0] = 8192, a.box[0] = 64, a.box[1] = 128
//
// They come from the host code, a recording or the user, like any others. The
// tensor is the array that the pointer a.data leads to.

#include "model/Launch.h"
#include "specs/Precision.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace roofline {

inline constexpr unsigned MaxTensorRank = 5;

/// The fields of a map, each an argument of its own. The last four are lists.
enum MapField : uint8_t {
  MapData,
  MapType,
  MapSwizzle,
  MapExtents,
  MapStrides = MapExtents + MaxTensorRank,
  MapBox = MapStrides + MaxTensorRank - 1,
  MapSteps = MapBox + MaxTensorRank,
  MapFields = MapSteps + MaxTensorRank
};

/// Which field an input is. The input's place is that of the whole map.
struct MapPart {
  uint8_t Field = MapData;
  /// The place holds a pointer to the map.
  bool IsBehindPointer = false;
};

/// What follows the map's name: ".type", ".box[1]".
std::string mapFieldSuffix(unsigned Field);
/// Whether \p Name ends in that of one of the lists, as "a.box" does.
bool namesMapList(llvm::StringRef Name);

struct TensorElement {
  llvm::StringRef Name;
  /// In global memory, and in shared memory, where narrow types may be padded.
  int64_t Bits, SharedBits;
  /// That of a reduction's additions; nothing for an integer.
  std::optional<Precision> Sums;
};

/// In the order of the driver's numbers, which the field `type` holds.
inline constexpr std::array<TensorElement, 16> TensorElements{
    {{"u8", 8, 8},
     {"u16", 16, 16},
     {"u32", 32, 32},
     {"s32", 32, 32},
     {"u64", 64, 64},
     {"s64", 64, 64},
     {"f16", 16, 16, Fp16},
     {"f32", 32, 32, Fp32},
     {"f64", 64, 64, Fp64},
     {"bf16", 16, 16, Bf16},
     {"f32-ftz", 32, 32, Fp32},
     {"tf32", 32, 32, Fp32},
     {"tf32-ftz", 32, 32, Fp32},
     {"u4", 4, 4},
     {"u4-padded", 4, 8},
     {"u6-padded", 6, 8}}};

/// The GPU's own numbers, which device code uses, order three types otherwise.
constexpr int64_t driverTypeOf(int64_t OnGpu) {
  return OnGpu == 8 ? 10 : OnGpu == 9 || OnGpu == 10 ? OnGpu - 1 : OnGpu;
}

llvm::Expected<int64_t> tensorElementNumber(llvm::StringRef Name);

/// What a launch's arguments say of one map, innermost dimension first.
struct TensorMap {
  TensorMap(const std::map<std::string, Scalar> &Args, const std::string &Name);

  /// Whether it says what a copy with \p Rank coordinates moves, and where.
  bool hasBox(size_t Rank) const { return Element && Box.size() >= Rank; }
  bool hasLayout(size_t Rank) const {
    return hasBox(Rank) && Extents.size() >= Rank;
  }
  /// The elements that a copy moves along one dimension, and in all.
  int64_t lengthAlong(size_t Axis) const;
  Integer elementsInBox(size_t Rank) const;
  int64_t stepAlong(size_t Axis) const;
  /// In bytes, from dimension 1 on. One that is left out is dense.
  Integer strideOf(size_t Axis) const;
  /// The bytes from the tensor's first to just past its last.
  Integer span(size_t Rank) const;
  /// "bf16, extents 4096,4096, box 64,128".
  std::string str() const;

  const TensorElement *Element = nullptr;
  llvm::SmallVector<int64_t, MaxTensorRank> Extents, Strides, Box, Steps;
  /// In bytes; 0 for none. It spares bank conflicts, and changes no count.
  int64_t Swizzle = 0;
};

/// Why the driver would not encode the map \p Name, as far as \p Args tell.
std::optional<std::string> faultOfMap(const std::map<std::string, Scalar> &Args,
                                      const std::string &Name);

/// The name of the map that the argument \p Name is a field of, if any.
std::optional<std::string> mapHolding(const std::map<std::string, Scalar> &Args,
                                      llvm::StringRef Name);

} // namespace roofline

#endif
