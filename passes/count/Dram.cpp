#include "passes/count/Dram.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"
#include "specs/Multiprocessor.h"

using namespace llvm;

namespace roofline {

DramEstimate::DramEstimate(const Launch &Call, const Gpu &On, double Cache,
                           const Execution &Of, DomainCounter &Times)
    : Call(Call), Of(Of), Times(Times), CacheBytes(Integer::fromDouble(Cache)),
      Steps(budget::L2Steps), Sets(Of, Call, Steps) {
  CacheBytes *= guess::CacheGain[Of.Data];
  // Registers and static shared memory may allow fewer.
  Integer PerBlock = Call.threads() / Call.blocks();
  Integer PerSm =
      lesser(Integer::fromDouble(On.BlocksPerSm),
             greater(Integer::fromDouble(On.ThreadsPerSm) / PerBlock, 1));
  if (Call.SharedBytes > 0)
    PerSm = lesser(PerSm,
                   std::max<int64_t>(
                       Multiprocessor(On).SharedBytes / Call.SharedBytes, 1));
  BlocksInFlight = lesser(Call.blocks(), PerSm * Integer::fromDouble(On.Sms));
}

Integer DramEstimate::rereads(ArrayRef<AccessGroup> Groups,
                              const Integer &Once) {
  if (Once <= CacheBytes)
    return 0;
  PiecesByArray Regular;
  Integer Requested = 0;
  for (const AccessGroup &B : Groups)
    if (B.isRegular()) {
      Regular.push_back(B.Pieces);
      const SymbolicAccess *Last = nullptr;
      for (const AccessPiece &S : B.Pieces)
        if (std::exchange(Last, S.Of) != S.Of)
          Requested += Times.bytes(*S.Of);
    }
  if (Requested <= Once)
    return 0;

  // Widen the window while it fits. What the next such window adds is all that
  // it costs; if even the blocks in flight do not fit, each wave starts cold.
  auto [Within, Blocks] = Sets.window(BlocksInFlight);
  Integer Held = Sets.size(Regular, Within), Moved;

  auto IsAboutOnce = [&](const Integer &Bytes) {
    return Bytes * guess::EdgeParts < Once * (guess::EdgeParts + 1);
  };
  if (Held > CacheBytes) {
    Moved = Sets.sweep(Regular, Within, CacheBytes) * Call.blocks() / Blocks;
  } else {
    if (Integer AllCold = Held * Call.blocks() / Blocks;
        AllCold >= Once && IsAboutOnce(AllCold))
      return 0;
    for (Integer Wanted = Blocks;;) {
      Wanted *= greater(2, CacheBytes / (Held + 1));
      auto [Wider, More] = Sets.window(Wanted);
      Integer Needed = Sets.size(Regular, Wider);
      if (Steps.exhausted() || More == Blocks)
        return 0;
      if (Needed > CacheBytes) {
        Moved = (Needed - Held) * Call.blocks() / (More - Blocks);
        break;
      }
      Held = Needed;
      Blocks = More;
    }
  }
  if (Steps.exhausted() || IsAboutOnce(Moved))
    return 0;
  return lesser(Moved, Requested) - Once;
}

/// Per-thread arrays reach DRAM once those of the threads in flight overflow
/// L2. Every byte written is then evicted; of the reads, those that L2 cannot
/// hold.
Integer DramEstimate::spills() {
  auto PerThread = static_cast<int64_t>(Of.Kernel.spilledBytes());
  Integer InFlight =
      BlocksInFlight * (Call.threads() / Call.blocks()) * PerThread;
  if (InFlight <= CacheBytes)
    return 0;
  Traffic Local;
  for (const SymbolicAccess &T : Of.Accesses)
    if (T.Space == Memory::Local && Of.Kernel.isSpilled(*T.Op))
      Local.side(T.Op->IsWrite) += Times.bytes(T);
  Integer Arrays = Call.threads() * PerThread;
  Integer Written = lesser(Local.Write, Arrays);
  if (Written * InFlight <= CacheBytes * Arrays)
    return 0;
  return Written +
         lesser(Local.Read, Written) * (InFlight - CacheBytes) / InFlight;
}

/// Whether \p Load reads a place that \p Store has filled before: just before,
/// or in the first iteration of a loop in which only the others load.
bool DramEstimate::follows(const AccessPiece &Load, const AccessPiece &Store) {
  const Instruction *Reads = Load.Of->Op->At, *Writes = Store.Of->Op->At;
  if (Load.Offset != Store.Offset || Load.Of->Bytes > Store.Of->Bytes ||
      Reads == Writes)
    return false;
  if (Of.Kernel.flow().dominators().dominates(Writes, Reads))
    return true;
  ArrayRef<Var> Counters = Of.Domains[Load.Of->DomainIndex].Counters;
  if (Counters.empty() || Load.Offset.uses(Counters.back()) ||
      Counters != ArrayRef(Of.Domains[Store.Of->DomainIndex].Counters))
    return false;
  Limits First;
  First[Counters.back()] = {0, 0};
  return sectorsOf(Of, Load, Steps, First) == Integer(0) &&
         sectorsOf(Of, Store, Steps, First) == sectorsOf(Of, Store, Steps, {});
}

void DramEstimate::dropOwnReads(ArrayRef<AccessGroup> Groups,
                                Footprint &Reached) {
  std::map<std::string, std::array<SmallVector<const AccessGroup *, 1>, 2>>
      ByArray;
  for (const AccessGroup &B : Groups)
    ByArray[arrayName(Of.Vars, B.Array)][B.IsWrite].push_back(&B);
  for (const auto &[Name, Sides] : ByArray) {
    const auto &[Reads, Writes] = Sides;
    if (Name.empty() || Reads.size() != 1 || Writes.size() != 1 ||
        !Reads[0]->isRegular() || !Writes[0]->isRegular() ||
        !all_of(Reads[0]->Pieces, [&](const AccessPiece &Load) {
          return any_of(
              ArrayRef(Writes[0]->Pieces).take_front(budget::StoresTried),
              [&](const AccessPiece &Store) { return follows(Load, Store); });
        }))
      continue;
    ArrayFootprint &Own = Reached.ByName[Name];
    Reached.InSectors.Read -= std::exchange(Own.InSectors.Read, 0);
    Own.Gaps.Read = 0;
  }
}

Integer DramEstimate::total(ArrayRef<AccessGroup> Groups,
                            const Footprint &Reached) {
  Integer Bytes = Reached.InSectors.total();
  if (CacheBytes == 0 || BlocksInFlight == 0 || Of.Indices.empty())
    return Bytes;
  // A random access misses unless L2 happens to hold that part of its array.
  auto Misses = [&](const Scatter &Random) -> Integer {
    if (Random.Over <= CacheBytes)
      return 0;
    return Random.ExtraBytes * (Random.Over - CacheBytes) / Random.Over;
  };
  Bytes += Misses(Reached.ByHash);
  for (const Scatter &Each : Reached.Returns)
    Bytes += Misses(Each);
  if (Of.Data == Scenario::Lean)
    Bytes += Misses(Reached.ByData);
  // With the most reuse that is plausible, those places are fewer.
  Bytes = greater(Bytes - Reached.ByData.Over +
                      Reached.ByData.Over / guess::TableShrink[Of.Data],
                  lesser(Bytes, Reached.Regular.value_or(0)));
  Spilled = spills();
  Overflow = rereads(Groups, Reached.Regular.value_or(0)) + Spilled;
  return Bytes + Overflow / guess::CacheGain[Of.Data];
}

} // namespace roofline
