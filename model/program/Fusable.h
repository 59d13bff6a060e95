#ifndef ROOFLINE_MODEL_PROGRAM_FUSABLE_H
#define ROOFLINE_MODEL_PROGRAM_FUSABLE_H

#include "model/program/ArrayUses.h"
#include "model/report/Report.h"

namespace roofline {

/// A part of an allocation.
struct Extent {
  uint64_t Allocation = 0;
  int64_t Begin = 0, End = 0;

  bool overlaps(const Extent &Other) const {
    return Allocation == Other.Allocation &&
           std::max(Begin, Other.Begin) < std::min(End, Other.End);
  }
  bool covers(const Extent &Other) const {
    return Allocation == Other.Allocation && Begin <= Other.Begin &&
           Other.End <= End;
  }
  bool operator==(const Extent &Other) const = default;
};

struct PlacedUse : Extent {
  const ArrayUse *Use = nullptr;
};

/// A call of a kernel, with its arrays at the places that its pointers gave.
struct PlacedLaunch {
  const KernelInfo *Kernel = nullptr;
  /// As the table of the program names it.
  llvm::StringRef Label;
  const LaunchReport *Counts = nullptr;
  std::vector<PlacedUse> Arrays;
  /// Whether it reaches nothing else, and has a time.
  bool IsComplete = false;
};

/// What fusing two launches would save.
struct FusionGain {
  /// What the first writes and the second reads.
  std::vector<const PlacedUse *> Passed;
  /// The loads that go, and the launch. Stores go only if nothing else needs
  /// them.
  double Bytes = 0, LaunchSeconds = 0;
  double SecondsPerByte = 0;
};

/// Nothing unless \p Second reads what \p First writes, and every dependence
/// between the two is from an element to the same element.
std::optional<FusionGain> gainOfFusing(const PlacedLaunch &First,
                                       const PlacedLaunch &Second);

} // namespace roofline

#endif
