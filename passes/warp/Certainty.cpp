#include "passes/warp/Inspector.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"
#include "passes/count/Footprint.h"

#include "llvm/Analysis/CFG.h"

using namespace llvm;

namespace roofline {

bool Inspector::restsOn(const AssumptionSet &Set, Assumption::Kind Why) const {
  return any_of(Set.set_bits(),
                [&](size_t Place) { return Of.Assumptions[Place].Why == Why; });
}

void Inspector::findImpossibleDomains() {

  for (const SymbolicAccess &T : Of.Accesses)
    if (T.Space == Memory::Shared && !T.Address.empty() &&
        restsOn(T.Address.RestsOn, Assumption::Size)) {
      const Piece &First = T.Address.Pieces[0];
      Polytope Points = Of.Vars.polytope(
          First.When, {}, AddressParts(Of.Vars, First.Form).Offset);
      if (Points.simplify() && Points.Tracked[0].range(Points.Bounds).size() >
                                   Sizes.SharedBytesPerSm)
        Impossible.insert(T.DomainIndex);
    }
}

bool Inspector::restsOnGuess(const SymbolicAccess &T,
                             const AccessCost &Cost) const {
  if (Impossible.contains(T.DomainIndex))
    return true;

  if (Cost.Space == Storage::Local)
    return Kernel.spilledArray(*T.Op)->Bytes >
           (restsOn(Of.Domains[T.DomainIndex].Points.RestsOn, Assumption::Data)
                ? guess::StackArrayBytes
                : guess::HugeArrayBytes);

  // How rows share a warp depends on the block's shape; a wide stride along a
  // row does not.
  if (Call.Assumed.contains(BlockKey) && Call.Block[1] > 1 &&
      (!Cost.Stride || std::abs(*Cost.Stride) <= Cost.Width ||
       (Cost.Space == Storage::Shared && Cost.Transactions < 3 * Cost.Needed)))
    return true;

  // An assumed stride is believed if other threads fill its gaps, as they do
  // for
  // a row length; otherwise the real one may well be 1. A pitch in shared
  // memory may be padded.
  if (!restsOn(T.AddressRestsOn, Assumption::Size))
    return false;
  auto Array = Footprints.find(Cost.Array);
  return Cost.Space == Storage::Shared || !Cost.Stride ||
         Array == Footprints.end() ||
         3 * Array->second.Gaps.side(Cost.IsWrite) >
             Array->second.InSectors.side(Cost.IsWrite);
}

/// Whether a load may get what one of \p Stores has left, in a place that was
/// not loaded before.
static bool mayReadOwnWrites(ArrayRef<const Instruction *> Loads,
                             ArrayRef<const Instruction *> Stores,
                             const ControlFlow &Flow) {

  return !Loads.empty() &&
         any_of(Stores.take_front(budget::StoresTried),
                [&](const Instruction *Store) {
                  auto Precedes = [&](const Instruction *Load) {
                    return Load == Store ||
                           Flow.dominators().dominates(Load, Store);
                  };
                  auto Follows = [&](const Instruction *Load) {
                    return isPotentiallyReachable(Store, Load, nullptr,
                                                  &Flow.dominators(),
                                                  &Flow.loops());
                  };
                  return none_of(Loads, Precedes) &&
                         any_of(Loads.take_back(budget::StoresTried), Follows);
                });
}

CertainTraffic Inspector::certainTraffic() {
  struct Side {
    std::vector<const AccessGroup *> Groups;
    SmallVector<const Instruction *> Places;
  };
  std::vector<AccessGroup> All = groupGlobalAccesses(Of);
  std::map<std::string, std::array<Side, 2>> ByArray;
  for (const AccessGroup &B : All) {
    Side &Into = ByArray[arrayName(Of.Vars, B.Array)][B.IsWrite];
    Into.Groups.push_back(&B);
    for (const AccessPiece &S : B.Pieces)
      Into.Places.push_back(S.Of->Op->At);
  }

  Budget Own(budget::FootprintSteps);
  bool IsBounded = Work.first(Assumption::Approximation) &&
                   Work.Accuracies[UniqueBytes] != Accuracy::Exact;
  CertainTraffic Certain;
  for (const auto &[Name, Counted] : Footprints) {
    Traffic &Least = Certain[Name] = Counted.InSectors;
    const std::array<Side, 2> &Sides = ByArray[Name];
    for (bool IsWrite : {false, true}) {
      const auto &Groups = Sides[IsWrite].Groups;
      if (!IsBounded && all_of(Groups, std::mem_fn(&AccessGroup::isRegular)))
        continue;
      // The unknown part of an address may be the same every time.
      Integer Largest = 0;
      for (const AccessGroup *B : Groups)
        Largest =
            greater(Largest, sectorsOf(Of, B->Pieces, Own, {}).value_or(0));
      Least.side(IsWrite) = lesser(Least.side(IsWrite), Largest);
    }
    if (mayReadOwnWrites(Sides[false].Places, Sides[true].Places,
                         Kernel.flow()))
      Least.Read = greater(Least.Read - Counted.InSectors.Write, 0);
  }
  return Certain;
}

} // namespace roofline
