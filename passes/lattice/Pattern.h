#ifndef ROOFLINE_PASSES_LATTICE_PATTERN_H
#define ROOFLINE_PASSES_LATTICE_PATTERN_H

#include "passes/Budgets.h"
#include "support/Integer.h"

#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace roofline {

/// A set of bytes in nested strides: Start plus, for each level, a multiple of
/// its stride below its count. Level 0 is the run of adjacent bytes.
struct Pattern {
  struct Level {
    Integer Stride, Count;
    bool operator==(const Level &Other) const = default;
  };
  Integer Start;
  llvm::SmallVector<Level, 3> Levels;

  /// From the first byte to just past the last.
  Integer extent() const;
  /// Grown to whole sectors. Where rows start at varying offsets in a sector,
  /// grown by the average instead.
  Pattern inSectors(int64_t SectorBytes) const;
};

/// Appends patterns with the same bytes as \p P in which each stride clears
/// everything below it. False if the budget ends.
bool appendNested(Pattern P, std::vector<Pattern> &Nested, Budget &Steps);

/// Joins and nests patterns; the set of bytes stays the same.
std::optional<std::vector<Pattern>> tidy(std::vector<Pattern> Patterns,
                                         Budget &Steps);

/// The number of distinct bytes in patterns that tidy() returned.
std::optional<Integer> unionSize(std::vector<Pattern> Nested, Budget &Steps);

} // namespace roofline

#endif
