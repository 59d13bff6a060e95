#include "passes/count/Dram.h"

using namespace llvm;

namespace roofline {

constexpr int64_t StepsForRereads = 60000;

DramEstimate::DramEstimate(const KernelModel &Kernel, const Launch &Call,
                           const Gpu &On, const Trace &Of, Tally &Times,
                           Scenario Data)
    : Kernel(Kernel), Call(Call), Of(Of), Times(Times), Data(Data),
      CacheBytes(Integer::fromDouble(On.L2Bytes)), Steps(StepsForRereads) {
  // L1 helps, and fewer blocks may be in flight, but seldom by more than this.
  if (Data == Scenario::Heavy)
    CacheBytes *= 2;
  // At full occupancy; registers and shared memory may allow fewer.
  Integer PerBlock = Call.threads() / Call.blocks();
  Integer PerSm =
      lesser(Integer::fromDouble(On.BlocksPerSm),
             greater(Integer::fromDouble(On.ThreadsPerSm) / PerBlock, 1));
  BlocksInFlight = lesser(Call.blocks(), PerSm * Integer::fromDouble(On.Sms));
}

/// About \p Blocks blocks in launch order from the middle of the grid, and how
/// many they are.
std::pair<DramEstimate::Limits, Integer>
DramEstimate::window(const Integer &Blocks) const {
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

Integer DramEstimate::workingSet(const Streams &All, const Limits &Within) {
  Integer Bytes = 0;
  for (const std::vector<Strand> &Strands : All)
    Bytes += extentOf(Of, Strands, Steps, Within).value_or(Extent()).InSectors;
  return Bytes;
}

/// The traffic of blocks that run in step. If their working set does not fit,
/// one loop keeps nothing for the next, and perhaps no iteration either.
Integer DramEstimate::sweep(const Streams &All, const Limits &Within,
                            size_t Depth) {
  Integer Whole = workingSet(All, Within);
  if (Whole <= CacheBytes)
    return Whole;
  std::map<std::optional<Var>, Streams> ByLoop;
  for (const auto &[Index, Strands] : enumerate(All))
    for (const Strand &S : Strands) {
      ArrayRef<Var> Counters = Of.Occasions[S.Of->OccasionIndex].Counters;
      Streams &Phase =
          ByLoop[Depth < Counters.size() ? std::optional(Counters[Depth])
                                         : std::nullopt];
      Phase.resize(All.size());
      Phase[Index].push_back(S);
    }

  Integer Bytes = 0;
  for (const auto &[Counter, Phase] : ByLoop) {
    Integer Once = ByLoop.size() == 1 ? Whole : workingSet(Phase, Within);
    if (Counter && Once > CacheBytes) {
      const Range &Trips = Of.Vars.box()[*Counter];
      Limits Iteration = Within;
      Iteration[*Counter] = {Trips.Hi / 2, Trips.Hi / 2};
      if (Integer Each = sweep(Phase, Iteration, Depth + 1); Each > CacheBytes)
        Once = greater(Once, Each * Trips.size());
    }
    Bytes += Once;
  }
  return Bytes;
}

Integer DramEstimate::rereads(ArrayRef<Bundle> Bundles) {
  Streams Regular;
  Integer Requested = 0;
  for (const Bundle &B : Bundles)
    if (B.VariesWith.empty() && B.Unknown.isConstant()) {
      Regular.push_back(B.Strands);
      const Touch *Last = nullptr;
      for (const Strand &S : B.Strands)
        if (std::exchange(Last, S.Of) != S.Of)
          Requested += Times.bytes(*S.Of);
    }
  if (Requested <= CacheBytes)
    return 0;
  Integer Once = workingSet(Regular, {});
  if (Once <= CacheBytes || Requested <= Once)
    return 0;

  // Widen the window while it fits. What the next such window adds is all that
  // it costs; if even the blocks in flight do not fit, each wave starts cold.
  auto [Within, Blocks] = window(BlocksInFlight);
  Integer Held = workingSet(Regular, Within), Moved;
  if (Held > CacheBytes) {
    Moved = sweep(Regular, Within, 0) * Call.blocks() / Blocks;
  } else {
    for (Integer Wanted = Blocks;;) {
      Wanted *= greater(2, CacheBytes / (Held + 1));
      auto [Wider, More] = window(Wanted);
      Integer Needed = workingSet(Regular, Wider);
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
  // Windows in the middle of a grid overstate it a little, for its edges.
  if (Steps.exhausted() || Moved * 8 < Once * 9)
    return 0;
  return lesser(Moved, Requested) - Once;
}

/// Per-thread arrays reach DRAM once those of the threads in flight overflow
/// L2. Every byte written is then evicted; of the reads, those that L2 cannot
/// hold.
Integer DramEstimate::spills() {
  auto PerThread = static_cast<int64_t>(Kernel.spilledBytes());
  Integer InFlight =
      BlocksInFlight * (Call.threads() / Call.blocks()) * PerThread;
  if (InFlight <= CacheBytes)
    return 0;
  Traffic Spilled;
  for (const Touch &T : Of.Touches)
    if (T.Space == Memory::Local && Kernel.isSpilled(*T.Op))
      Spilled.side(T.Op->IsWrite) += Times.bytes(T);
  Integer Arrays = Call.threads() * PerThread;
  Integer Written = lesser(Spilled.Write, Arrays);
  if (Written * InFlight <= CacheBytes * Arrays)
    return 0;
  return Written +
         lesser(Spilled.Read, Written) * (InFlight - CacheBytes) / InFlight;
}

Integer DramEstimate::total(ArrayRef<Bundle> Bundles,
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
  if (Data == Scenario::Lean)
    Bytes += Misses(Reached.ByData);
  Overflow = rereads(Bundles) + spills();
  return Bytes + Overflow / (Data == Scenario::Heavy ? 2 : 1);
}

} // namespace roofline
