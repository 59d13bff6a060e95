#include "passes/warp/Inspection.h"

#include "passes/count/Footprint.h"

using namespace llvm;

namespace roofline {

bool Inspection::restsOn(const Doubts &Set, Assumption::Kind Why) const {
  return any_of(Set.set_bits(),
                [&](size_t Place) { return Of.Assumptions[Place].Why == Why; });
}

void Inspection::findImpossibleOccasions() {
  constexpr int64_t MostSharedBytes = 256 << 10;
  for (const Touch &T : Of.Touches)
    if (T.Space == Memory::Shared && !T.Address.empty() &&
        restsOn(T.Address.RestsOn, Assumption::Size)) {
      const Piece &First = T.Address.Pieces[0];
      Polytope Points = Of.Vars.polytope(
          First.When, {}, AddressParts(Of.Vars, First.Form).Offset);
      if (Points.simplify() &&
          Points.Tracked[0].range(Points.Bounds).size() > MostSharedBytes)
        Impossible.insert(T.OccasionIndex);
    }
}

bool Inspection::restsOnGuess(const Touch &T, const AccessCost &Cost) const {
  if (Impossible.contains(T.OccasionIndex))
    return true;
  // A large array that data fill and walk is a stack or a list, and a huge one
  // fits no shared memory: neither has anywhere else to go.
  constexpr int64_t Large = 256, Huge = 8192;
  if (Cost.Space == Storage::Local)
    return Kernel.spilledArray(*T.Op)->Bytes >
           (restsOn(Of.Occasions[T.OccasionIndex].Domain.RestsOn,
                    Assumption::Data)
                ? Large
                : Huge);

  // How rows share a warp depends on the block's shape; a wide stride along a
  // row does not.
  if (Call.Assumed.contains(BlockKey) && Call.Block[1] > 1 &&
      (!Cost.Stride || std::abs(*Cost.Stride) <= Cost.Width ||
       (Cost.Space == Storage::Shared && Cost.Transactions < 3 * Cost.Needed)))
    return true;

  // A stride that nobody gave is a true dimension if other threads fill its
  // gaps; otherwise it may well be 1. A pitch in shared memory may be padded.
  if (!restsOn(T.AddressRestsOn, Assumption::Size))
    return false;
  auto Array = Work.Footprints.find(Cost.Array);
  return Cost.Space == Storage::Shared || !Cost.Stride ||
         Array == Work.Footprints.end() ||
         3 * Array->second.Gaps.side(Cost.IsWrite) >
             Array->second.InSectors.side(Cost.IsWrite);
}

} // namespace roofline
