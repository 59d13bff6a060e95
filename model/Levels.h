#ifndef ROOFLINE_MODEL_LEVELS_H
#define ROOFLINE_MODEL_LEVELS_H

#include "model/report/Report.h"

namespace roofline {

/// A launch's point on the hierarchical and instruction rooflines, at one level
/// of memory. An intensity is missing where nothing moves.
struct Level {
  Limiter Name;
  Integer Bytes;
  /// Machine FLOPs of the dominant precision, per byte.
  std::optional<double> Intensity;
  /// Warp instructions per 32-byte transaction.
  std::optional<double> InstructionIntensity;
};

/// DRAM, L2, L1 and shared memory; none for a launch with no breakdown.
std::vector<Level> levelsOf(const LaunchReport &Launch);

/// Machine FLOPs of the dominant precision, over the roof time.
double attainableFlops(const LaunchReport &Launch);

} // namespace roofline

#endif
