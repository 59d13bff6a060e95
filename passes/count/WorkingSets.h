#ifndef ROOFLINE_PASSES_COUNT_WORKINGSETS_H
#define ROOFLINE_PASSES_COUNT_WORKINGSETS_H

#include "passes/count/Footprint.h"

namespace roofline {

/// The pieces of each array and direction.
using PiecesByArray = std::vector<std::vector<AccessPiece>>;

/// What some of a launch's blocks need a cache to hold, in bytes of sectors.
class WorkingSets {
public:
  WorkingSets(const Execution &Of, const Launch &Call, Budget &Steps)
      : Of(Of), Call(Call), Steps(Steps) {}

  /// About \p Blocks blocks in launch order from the middle of the grid, and
  /// how many they are.
  std::pair<Limits, Integer> window(const Integer &Blocks) const;
  Integer size(const PiecesByArray &All, const Limits &Within);
  /// The misses of blocks that run in step. If their working set does not fit,
  /// one loop keeps nothing for the next, and perhaps no iteration either.
  Integer sweep(const PiecesByArray &All, const Limits &Within,
                const Integer &CacheBytes, size_t Depth = 0);

private:
  const Execution &Of;
  const Launch &Call;
  Budget &Steps;
  /// A sweep asks for the same pieces again. A guard stands for its piece.
  std::map<llvm::SmallVector<const Guard *>,
           llvm::SmallVector<std::pair<Limits, Integer>, 0>>
      Known;
};

} // namespace roofline

#endif
