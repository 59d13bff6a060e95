#ifndef ROOFLINE_MODEL_COUNTS_H
#define ROOFLINE_MODEL_COUNTS_H

#include "sampler/Statistics.h"
#include "specs/Precision.h"
#include "support/Input.h"
#include "support/Integer.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace roofline {

/// How a figure was obtained.
enum class Accuracy : uint8_t {
  /// Equals what executing the launch would count.
  Exact,
  /// Sampled or bounded.
  Estimated,
  /// Rests on data, unseen code or a size that nobody gave.
  Assumed
};
inline constexpr std::array<llvm::StringRef, 3> AccuracyNames{
    "exact", "estimated", "assumed"};

inline llvm::StringRef nameOf(Accuracy Level) {
  return AccuracyNames[static_cast<size_t>(Level)];
}

/// The accuracy of a figure that rests on one of each.
inline Accuracy worseOf(Accuracy A, Accuracy B) {
  return A == Accuracy::Exact || B == Accuracy::Assumed ? B : A;
}

/// The figures that have an accuracy. All but the first count bytes.
enum Metric : uint8_t {
  FlopsMetric,
  RequestedBytes,
  UniqueBytes,
  SharedBytes,
  LocalBytes,
  ConstantBytes
};
inline constexpr std::array ByteMetrics{RequestedBytes, UniqueBytes,
                                        SharedBytes, LocalBytes, ConstantBytes};
template <typename T> using ByMetric = std::array<T, ByteMetrics.size() + 1>;
inline constexpr ByMetric<llvm::StringRef> MetricNames{
    "flops",        "requested_bytes", "unique_bytes",
    "shared_bytes", "local_bytes",     "constant_bytes"};

struct Traffic {
  Integer Read, Write;
  Integer total() const { return Read + Write; }
  Integer &side(bool IsWrite) { return IsWrite ? Write : Read; }
  const Integer &side(bool IsWrite) const { return IsWrite ? Write : Read; }
};

/// Figures by name. One that is listed with no value is not known.
using Figures = std::map<std::string, std::optional<double>>;

using FlopCounts = ByPrecision<Integer>;

inline Integer total(const FlopCounts &Flops) {
  Integer Sum = 0;
  for (const Integer &Count : Flops)
    Sum += Count;
  return Sum;
}

/// Why a figure is not exact.
struct Assumption {
  enum Kind : uint8_t {
    /// A size or argument that nobody gave.
    Size,
    /// A branch or a trip count that the data decide.
    Data,
    /// An address that the data decide.
    Address,
    /// How much stays in cache; it bears on DRAM traffic only.
    Cache,
    /// Code whose work is missing from the counts.
    Unseen,
    /// Fixed by the launch, but beyond exact counting.
    Approximation,
    /// Anything else taken for granted, such as a pointer not being null.
    Convention
  };
  Kind Why = Convention;
  Location Where;
  std::string Message;
  /// The comment or flag that would replace the guess, if there is one.
  std::string Remedy;
  /// Completes "the verdict depends on ...".
  std::string Subject;

  /// The best that a figure which rests on it can be.
  Accuracy accuracy() const {
    return Why == Approximation ? Accuracy::Estimated : Accuracy::Assumed;
  }
  bool namesMissingInput() const { return Remedy.ends_with("=VALUE"); }
  bool operator==(const Assumption &Other) const = default;
};
inline constexpr std::array<llvm::StringRef, 7> AssumptionKindNames{
    "size",   "data",          "address",   "cache",
    "unseen", "approximation", "convention"};

/// The Subjects of the assumptions that a sample leaves, and one that has
/// failed.
inline constexpr const char *TheSample =
                                "how well the sample stands for the launch",
                            *TheFailedSample = "what the sample could not tell";

struct ArrayFootprint {
  /// Its distinct bytes, and the bytes of the sectors that hold them.
  Traffic Unique, InSectors;
  /// The bytes of those sectors that no thread asks for, whatever the data.
  Traffic Gaps;
};

/// The work of one whole launch.
struct Counts {
  FlopCounts Flops, MachineFlops;
  /// The tensor part of MachineFlops that runs at the rate of fp16
  /// accumulation.
  FlopCounts Fp16Accumulated;
  /// The adds and multiplies of MachineFlops that may not be fused. Each takes
  /// as long as an FMA.
  FlopCounts Unfused;
  ByMetric<Traffic> Bytes;
  /// With a cold cache.
  Integer DramBytes;
  /// The parts of DramBytes: by name, each global array's footprint; and what
  /// per-thread arrays spill past L2.
  std::map<std::string, ArrayFootprint> Footprints;
  Integer SpilledDramBytes;
  /// What L2 alone would leave to DRAM; 0 if no cache is behind it.
  Integer PastL2Bytes;
  ByMetric<Accuracy> Accuracies{};
  std::vector<Assumption> Assumptions;
  /// The launch's, or one that counting it took; may be null.
  std::shared_ptr<const sampler::Statistics> Sample;

  bool restsOnSample() const {
    return std::ranges::any_of(Assumptions, [](const Assumption &A) {
      return A.Subject == TheSample;
    });
  }
  const Assumption *first(Assumption::Kind Why) const {
    for (const Assumption &A : Assumptions)
      if (A.Why == Why)
        return &A;
    return nullptr;
  }
};

} // namespace roofline

#endif
