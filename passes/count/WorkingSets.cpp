#include "passes/count/WorkingSets.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace roofline {

std::pair<Limits, Integer> WorkingSets::window(const Integer &Blocks) const {
  Limits Within;
  Integer Taken = 1;
  for (unsigned Axis = 0; Axis < Call.Grid.size(); ++Axis) {
    Integer Length =
        lesser(greater((Blocks + Taken / 2) / Taken, 1), Call.Grid[Axis]);
    Integer First = (Call.Grid[Axis] - Length) / 2;
    Within[Of.blockIndex(Axis)] = {First, First + Length - 1};
    Taken *= Length;
  }
  return {Within, Taken};
}

Integer WorkingSets::size(const PiecesByArray &All, const Limits &Within) {
  Integer Bytes = 0;
  for (const std::vector<AccessPiece> &Pieces : All) {
    if (Pieces.empty() || Steps.exhausted())
      continue;
    auto &Earlier = Known[map_to_vector(
        Pieces, [](const AccessPiece &S) { return S.When; })];
    auto *Same = find_if(Earlier, [&](auto &E) { return E.first == Within; });
    if (Same == Earlier.end())
      Same = &Earlier.emplace_back(
          Within, sectorsOf(Of, Pieces, Steps, Within).value_or(0));
    Bytes += Same->second;
  }
  return Bytes;
}

Integer WorkingSets::sweep(const PiecesByArray &All, const Limits &Within,
                           const Integer &CacheBytes, size_t Depth) {
  Integer Whole = size(All, Within);
  if (Whole <= CacheBytes)
    return Whole;
  std::map<std::optional<Var>, PiecesByArray> ByLoop;
  for (const auto &[Index, Pieces] : enumerate(All))
    for (const AccessPiece &S : Pieces) {
      ArrayRef<Var> Counters = Of.Domains[S.Of->DomainIndex].Counters;
      PiecesByArray &Phase =
          ByLoop[Depth < Counters.size() ? std::optional(Counters[Depth])
                                         : std::nullopt];
      Phase.resize(All.size());
      Phase[Index].push_back(S);
    }

  Integer Bytes = 0;
  for (const auto &[Counter, Phase] : ByLoop) {
    Integer Once = ByLoop.size() == 1 ? Whole : size(Phase, Within);
    if (Counter && Once > CacheBytes) {
      const Range &Trips = Of.Vars.box()[*Counter];
      Limits Iteration = Within;
      Iteration[*Counter] = {Trips.Hi / 2, Trips.Hi / 2};
      if (Integer Each = sweep(Phase, Iteration, CacheBytes, Depth + 1);
          Each > CacheBytes)
        Once = greater(Once, Each * Trips.size());
    }
    Bytes += Once;
  }
  return Bytes;
}

} // namespace roofline
