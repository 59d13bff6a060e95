#ifndef ROOFLINE_TOOLS_IMPORT_METRICS_H
#define ROOFLINE_TOOLS_IMPORT_METRICS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace roofline {

/// What Metrics.def has formulas for.
enum class Figure : uint8_t {
  Time,
  Cycles,
  SmClock,
  Fp64Flops,
  Fp32Flops,
  PackedFp32,
  Fp16Flops,
  HalfFmas,
  TensorInstructions,
  TensorPercent,
  DramBytes,
  L2Bytes,
  L2Transactions,
  L1Bytes,
  GlobalSectors,
  SharedWavefronts,
  ThreadInstructions,
  WarpInstructions,
  Fp64Peak,
  Fp32Peak,
  Fp16Peak,
  DramPeak,
  DramClock,
  L2Peak,
  L2Clock,
  Sms,
  L2Size
};

/// The time that a profiler gives with no counter.
inline constexpr llvm::StringRef DurationCounter = "duration";
inline constexpr llvm::StringRef TensorPrefix = "sm__ops_path_tensor_";

/// The values of some counters, in nanoseconds, bytes and hertz. A counter that
/// was asked for but has no value is NaN.
class Readings {
public:
  struct Entry {
    /// Outlives the readings.
    const std::string *Counter;
    double Value;
  };

  const Entry *find(llvm::StringRef Counter) const;
  /// The first value of a counter stands.
  void add(const std::string *Counter, double Value);
  std::optional<double> operator[](Figure Which) const;
  /// Whether any counter of \p Which is listed, with a value or not.
  bool mentions(Figure Which) const;

  llvm::SmallVector<Entry, 1> Entries;
};

/// The spelling that the formulas use for a metric's name or label; empty if it
/// is of no use.
std::string counterNamed(llvm::StringRef Metric, llvm::StringRef Unit);

/// The counter that a rate is of, and whether that is per cycle or per second.
std::optional<std::pair<llvm::StringRef, bool>> rateOf(llvm::StringRef Counter);

/// Whether it grows with the kernel's work, unlike times, clocks and ceilings.
bool countsWork(llvm::StringRef Counter);

/// Whether such a counter counts instructions or FLOPs, rather than traffic.
bool countsOperations(llvm::StringRef Counter);

/// What a value of \p Counter in \p Unit is multiplied by; nothing if the unit
/// is unknown, or of another kind.
std::optional<double> scaleOf(llvm::StringRef Counter, llvm::StringRef Unit);

} // namespace roofline

#endif
