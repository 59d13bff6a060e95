#ifndef ROOFLINE_MODEL_MEASURED_MEASUREMENT_H
#define ROOFLINE_MODEL_MEASURED_MEASUREMENT_H

#include "model/Verdict.h"
#include "model/measured/Counters.h"

namespace roofline {

/// Where a measured time lies against the lowest roof.
enum class RoofPosition : uint8_t {
  Unknown,
  AtRoof,
  AboveRoof,
  BelowRoofs,
  LaunchBound
};
inline constexpr std::array<llvm::StringRef, 5> RoofPositionNames{
    "unknown", "at-roof", "above-roof", "below-roofs", "launch-bound"};

/// The times of some calls, set against their counts.
struct Measurement : Counters {
  int64_t Calls = 0;
  /// The median, the 10th and the 90th percentile, and the sum.
  std::optional<double> TimeNs, LowNs, HighNs, TotalNs;
  /// Profilers' summaries give only means, so times from their files are means.
  bool TimeIsMean = false;
  /// The static counts are for sizes that may not be those which ran.
  bool SizesUnknown = false;

  /// The calls that have counts. What follows is of those, at their medians.
  int64_t CountedCalls = 0;
  std::optional<double> FlopsPerSecond, DramBytesPerSecond;
  /// Of the two classic peaks, and of the lowest roof. None is clamped.
  std::optional<double> ComputeShare, MemoryShare, RoofShare;
  /// For one launch: the lowest roof, if launching cost nothing.
  std::optional<Limiter> RoofName;
  /// What running at the roof would save.
  std::optional<double> LostNs;
  RoofPosition Position = RoofPosition::Unknown;
  std::string NextStep;

  /// For one launch with counters: its place by those.
  std::optional<Precision> Dominant;
  std::optional<Boundedness> Bound;
  std::optional<double> Intensity, InstructionsPerSecond;
  std::vector<CountedLevel> Levels;
  /// Static over counted.
  Figures StaticRatios;

  std::optional<double> seconds() const {
    // The GPU's clock is coarse enough to give a short kernel no time at all.
    return TimeNs ? std::optional(std::max(*TimeNs, 1.0) * 1e-9) : TimeNs;
  }
};

} // namespace roofline

#endif
