#ifndef ROOFLINE_MODEL_ROOFS_H
#define ROOFLINE_MODEL_ROOFS_H

// model/ turns the counts of a launch into statements about a GPU. It knows no
// IR: passes/ fills in the Counts and the Breakdown of a Launch, and then
//
//   Verdict V = judge(Work, H100);            // memory-bound, 0.17 FLOP/byte
//   Demand Asked(Call, Work, Detail);
//   Roof Lowest = Asked.roofs(H100).front();  // dram, 240 us
//
// Verdict.h has the classic roofline of two roofs, this file the roofs of all
// parts of the GPU, and Minimum.h the time that no run beats. Thresholds.h has
// every guess that they and the rules make.

#include "model/Breakdown.h"
#include "model/Launch.h"
#include "specs/Gpu.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace roofline {

enum class Limiter : uint8_t { Dram, Compute, L2, L1, Shared, Issue, Latency };
inline constexpr std::array<llvm::StringRef, 7> LimiterNames{
    "dram", "compute", "l2", "l1", "shared", "issue", "latency"};

inline llvm::StringRef nameOf(Limiter Which) {
  return LimiterNames[static_cast<size_t>(Which)];
}

/// Whether it is one of the two roofs of the classic roofline.
inline bool isClassicRoof(Limiter Which) {
  return Which == Limiter::Dram || Which == Limiter::Compute;
}

/// The time that one part of the GPU needs for a launch.
struct Roof {
  Limiter Name = Limiter::Dram;
  double Seconds = 0;
  /// Whether the ceiling is one that the vendor does not publish.
  bool IsEstimate = false;
};

/// What a launch asks of each part of a GPU, by its static counts or by a
/// profiler's counters. All roofs are built from one.
struct Demand {
  Demand() = default;
  Demand(const Launch &Call, const Counts &Work, const Breakdown &Detail);

  /// The slowest first. A part has no roof if its demand or its ceiling is not
  /// known; if no part has one, neither has the launch itself.
  std::vector<Roof> roofs(const Gpu &On) const;
  /// Likewise, if launching cost nothing.
  std::vector<Roof> workRoofs(const Gpu &On) const;

  double workSeconds(const Gpu &On) const;
  /// What this demand takes at the highest clock, with the shortest launch.
  double minimumSeconds(const Gpu &On) const;

  ByPrecision<double> MachineFlops{}, Fp16Accumulated{}, Unfused{};
  double DramBytes = 0, L2Bytes = 0, L1Bytes = 0, SharedBytes = 0;
  /// The warp instructions that are set against the schedulers. In hardware
  /// each takes a slot, and counters give them all. Static counts leave out
  /// floating-point arithmetic, so their `issue` roof is a lower bound that
  /// leads only where the other instructions do.
  double IssueSlots = 0;
  double SpecialFunctions = 0, Fp64Conversions = 0, SerialAtomics = 0;
  /// The parts that a profile has no counters of.
  llvm::SmallVector<Limiter, LimiterNames.size()> Uncounted;

private:
  struct LaunchSize {
    double Blocks, Warps, WarpInstructions;
  };

  Roof computeRoof(const Gpu &On) const;
  double underfilledSeconds(llvm::ArrayRef<Roof> Filled, const Gpu &On) const;
  std::vector<Roof> roofs(const Gpu &On, double LaunchSeconds) const;

  /// Without it, the launch is taken to fill the GPU.
  std::optional<LaunchSize> Size;
};

/// The lowest of \p Roofs, which are in order, if launching cost nothing.
const Roof &lowestWorkRoof(llvm::ArrayRef<Roof> Roofs, const Gpu &On);

/// Whether atomics on one sector are what makes \p Lowest so slow.
bool waitsForAtomics(const Roof &Lowest, const Breakdown &Detail,
                     const Gpu &On);

/// The bytes that L1 could move in the time that some requests take: it serves
/// one request a clock at most.
double l1Load(const Geometry &Units, const Integer &Requests,
              const Integer &Sectors);
/// The same time in clocks.
double l1Passes(const Geometry &Units, const Integer &Requests,
                const Integer &Sectors);
/// The bytes of sectors that L1 can spare L2, by joining the stores that fill a
/// record of up to a cache line.
Integer joinedBytes(const Geometry &Units, const AccessCost &Access);
/// The cache lines of \p Access beyond one for each of those clocks.
double extraLines(const Geometry &Units, const AccessCost &Access);
/// Those of a global store whose sectors L1 cannot join.
double storeLines(const Geometry &Units, const AccessCost &Access);

} // namespace roofline

#endif
