#ifndef ROOFLINE_MODEL_GEOMETRY_H
#define ROOFLINE_MODEL_GEOMETRY_H

#include <cstdint>

namespace roofline {

/// The units in which a GPU runs threads and moves bytes. The defaults are
/// NVIDIA's, which hold for a report that states none.
struct Geometry {
  /// The lanes of a warp, or wave.
  int64_t WarpSize = 32;
  /// The least that global memory moves, and a cache line.
  int64_t SectorBytes = 32, LineBytes = 128;
  /// What the banks of shared memory serve together in one pass.
  int64_t WavefrontBytes = 128;
  /// The most bytes that one lane moves in one instruction.
  int64_t WidestAccess = 16;

  bool operator==(const Geometry &Other) const = default;
};

/// What profilers' counters are in, and the axes of the instruction roofline.
inline constexpr Geometry ProfilerUnits;

} // namespace roofline

#endif
