#ifndef ROOFLINE_MODEL_MEASURED_H
#define ROOFLINE_MODEL_MEASURED_H

#include "model/Roofs.h"

namespace roofline {

enum class Standing : uint8_t {
  Unknown,
  AtRoof,
  AboveRoof,
  BelowRoofs,
  LaunchBound
};
inline constexpr std::array<llvm::StringRef, 5> StandingNames{
    "unknown", "at-roof", "above-roof", "below-roofs", "launch-bound"};

/// The share of its roof from which a kernel counts as being at it.
inline constexpr double NearRoof = 0.7;

/// The times of some calls, set against their counts.
struct Measurement {
  int64_t Calls = 0;
  /// The median, the 10th and the 90th percentile, and the sum.
  double TimeNs = 0, LowNs = 0, HighNs = 0, TotalNs = 0;

  /// The calls that have counts. What follows is of those, at their medians.
  int64_t CountedCalls = 0;
  std::optional<double> FlopsPerSecond, DramBytesPerSecond;
  /// Of the two classic peaks, and of the lowest roof. None is clamped.
  std::optional<double> ComputeShare, MemoryShare, RoofShare;
  /// For one launch: the lowest roof, if launching cost nothing.
  std::optional<Limiter> RoofName;
  /// What running at the roof would save.
  std::optional<double> LostNs;
  Standing Verdict = Standing::Unknown;
  std::string NextStep;
};

} // namespace roofline

#endif
