#ifndef ROOFLINE_MODEL_TIME_PREDICTION_H
#define ROOFLINE_MODEL_TIME_PREDICTION_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <vector>

namespace roofline {

enum class TimeCause : uint8_t {
  Dram,
  LastLevel,
  L2,
  L1,
  SharedMemory,
  ConstantMemory,
  Atomics,
  Spills,
  Arithmetic,
  SpecialFunctions,
  IntegerDivision,
  OtherInstructions,
  IdleLanes,
  MemoryLatency,
  DependentInstructions,
  Barriers,
  BlockScheduling,
  IdleSms,
  Launch
};
inline constexpr std::array<llvm::StringRef, 19> TimeCauseNames{
    "dram",
    "last-level-cache",
    "l2",
    "l1",
    "shared-memory",
    "constant-memory",
    "atomics",
    "spills",
    "arithmetic",
    "special-functions",
    "integer-division",
    "other-instructions",
    "idle-lanes",
    "memory-latency",
    "dependent-instructions",
    "barriers",
    "block-scheduling",
    "idle-sms",
    "launch"};

inline llvm::StringRef nameOf(TimeCause Which) {
  return TimeCauseNames[static_cast<size_t>(Which)];
}

struct TimeShare {
  TimeCause Cause = TimeCause::Launch;
  double Seconds = 0;
};

struct Prediction {
  double Seconds = 0;
  /// Where measured times have mostly been; see docs/accuracy.md.
  double Least = 0, Most = 0;
  /// The largest first. They add up to Seconds.
  std::vector<TimeShare> Causes;

  double shareOf(TimeCause Cause) const {
    for (const TimeShare &Each : Causes)
      if (Each.Cause == Cause)
        return Each.Seconds / Seconds;
    return 0;
  }
};

} // namespace roofline

#endif
