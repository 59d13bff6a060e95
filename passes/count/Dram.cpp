#include "passes/count/Dram.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"

using namespace llvm;

namespace roofline {

DramEstimate::DramEstimate(const Launch &Call, const Gpu &On,
                           const Execution &Of, DomainCounter &Times)
    : Call(Call), Of(Of), Times(Times),
      CacheBytes(Integer::fromDouble(On.L2Bytes)), Steps(budget::L2Steps),
      Sets(Of, Call, Steps) {
  CacheBytes *= guess::CacheGain[Of.Data];
  // At full occupancy; registers and shared memory may allow fewer.
  Integer PerBlock = Call.threads() / Call.blocks();
  Integer PerSm =
      lesser(Integer::fromDouble(On.BlocksPerSm),
             greater(Integer::fromDouble(On.ThreadsPerSm) / PerBlock, 1));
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
  if (Of.Data == Scenario::Lean)
    Bytes += Misses(Reached.ByData);
  Spilled = spills();
  Overflow = rereads(Groups, Reached.Regular.value_or(0)) + Spilled;
  return Bytes + Overflow / guess::CacheGain[Of.Data];
}

} // namespace roofline
