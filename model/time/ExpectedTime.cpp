#include "model/time/ExpectedTime.h"

#include "model/Thresholds.h"
#include "specs/Ceilings.h"

#include <numeric>

using namespace llvm;

namespace roofline {

double dramSeconds(double ReadBytes, double WriteBytes, const Gpu &On,
                   const TimeConstants &With) {
  // A launch ends before L2 has written back the last of its writes.
  double Written =
      std::max(0.0, WriteBytes - With.KeptWrites * On.cacheBytes());
  double Bytes = ReadBytes + Written;
  double Mixed = Bytes > 0 ? 4 * (Written / Bytes) * (1 - Written / Bytes) : 0;
  double Sustained =
      With.DramEfficiency * (On.SustainedDramBytesPerSecond > 0
                                 ? On.SustainedDramBytesPerSecond
                                 : On.DramBytesPerSecond * With.DramShare);
  return Bytes * (1 + With.Turnaround * Mixed) / Sustained;
}
namespace {

/// Clocks, divided among their causes.
class Clocks {
public:
  Clocks() = default;
  Clocks(TimeCause Cause, double Count) { (*this)[Cause] = Count; }

  double &operator[](TimeCause Cause) {
    return ByCause[static_cast<size_t>(Cause)];
  }
  double total() const {
    return std::accumulate(ByCause.begin(), ByCause.end(), 0.0);
  }
  friend Clocks operator+(Clocks A, const Clocks &B) {
    for (auto [Own, More] : zip(A.ByCause, B.ByCause))
      Own += More;
    return A;
  }
  friend Clocks operator*(Clocks A, double Times) {
    for (double &Count : A.ByCause)
      Count *= Times;
    return A;
  }
  /// Keeps the share \p Useful under its causes, and gives \p Waste the rest.
  Clocks blaming(TimeCause Waste, double Useful) const {
    return *this * Useful + Clocks(Waste, total() * (1 - Useful));
  }

private:
  std::array<double, TimeCauseNames.size()> ByCause{};
};

Clocks longerOf(const Clocks &A, const Clocks &B) {
  return A.total() < B.total() ? B : A;
}

/// (a^p + b^p + ...)^(1/p). Each part answers for its share of that sum, which
/// is what the whole would gain from a small cut in it.
Clocks overlapped(double Power, std::initializer_list<Clocks> Parts) {
  double Longest = 0, Sum = 0;
  for (const Clocks &Part : Parts)
    Longest = std::max(Longest, Part.total());
  if (Longest <= 0)
    return {};
  Clocks Weighted;
  for (const Clocks &Part : Parts)
    if (double Share = Part.total() / Longest; Share > 0) {
      double Weight = std::pow(Share, Power - 1);
      Weighted = Weighted + Part * Weight;
      Sum += Weight * Share;
    }
  return Weighted * std::pow(Sum, 1 / Power - 1);
}

class Predictor {
public:
  Predictor(const Workload &Load, const Gpu &On, const TimeConstants &With)
      : Load(Load), On(On), With(With), Sm(On), Rates(On),
        Latencies(latenciesOf(On, With)),
        Resident(static_cast<double>(
            std::max<int64_t>(Load.occupancy(Sm).BlocksPerSm, 1))) {
    addLastLevel();
    addSpills();
    Execution = execution();
    FirstLevel = firstLevel();
    Memory = memory();
  }

  Prediction run() const {
    using enum TimeCause;
    double PerWave = Resident * Sm.Count;
    double Full = std::floor(Load.Blocks / PerWave),
           Rest = Load.Blocks - Full * PerWave;
    Clocks Waves;
    if (Full > 0)
      Waves = wave(PerWave) * Full;
    if (Rest > 0)
      Waves = Waves + wave(Rest);
    Clocks Whole =
        overlapped(
            With.PartOverlap,
            {isPipeline() ? Waves : longerOf(Waves, waits(Load.Longest, 1)),
             // Each die, which has a part of L2, starts its own blocks.
             Clocks(BlockScheduling,
                    Load.Blocks * With.BlockInterval / On.L2Parts),
             Clocks(Atomics, Load.SerialAtomicTurns * With.AtomicClocks)}) +
        Clocks(Launch, (On.LaunchSeconds > 0 ? On.LaunchSeconds * Sm.ClockHz
                                             : With.LaunchClocks) +
                           Load.CodeSize * With.FetchClocks);

    Prediction Result{Whole.total() / Sm.ClockHz};
    for (size_t Index = 0; Index < TimeCauseNames.size(); ++Index)
      if (auto Cause = static_cast<TimeCause>(Index); Whole[Cause] > 0)
        Result.Causes.push_back({Cause, Whole[Cause] / Sm.ClockHz});
    sort(Result.Causes, [](const TimeShare &A, const TimeShare &B) {
      return std::tie(B.Seconds, A.Cause) < std::tie(A.Seconds, B.Cause);
    });
    return Result;
  }

private:
  bool isPipeline() const { return Load.Pipe.LongestBlock > 0; }

  /// The clocks that one SM's tensor cores need for all of the launch.
  Clocks products(double Share) const {
    return {TimeCause::Arithmetic,
            Load.TensorSeconds * Sm.Count * Sm.ClockHz / Share};
  }

  /// Some of what is counted as a hit in L2 comes from the cache behind it.
  void addLastLevel() {
    double Dram = Load.DramReadBytes + Load.DramWriteBytes,
           Hits = Load.L2ReadBytes + Load.L2WriteBytes - Dram;
    if (double &Latency = Latencies.Waits[WaitPath::L2];
        Hits > 0 && On.LastLevelLatency > 0)
      Latency =
          std::lerp(Latency, On.LastLevelLatency,
                    std::clamp((Load.LastLevelBytes - Dram) / Hits, 0.0, 1.0));
  }

  /// Spilled registers and local arrays stay in L1 as far as it has room for
  /// those of all resident threads, and likewise in the caches behind it.
  void addSpills() {
    constexpr double Word = 4;
    double Words = static_cast<double>(Load.Uses.SpillBytes) / Word;
    // A few spilled values are those that the loop does not use.
    double InLoop =
        With.SpillsInLoop *
        std::min(1.0, Words / std::max<double>(
                                  static_cast<double>(Load.Uses.Registers), 1));
    SpillRequests =
        2 * Words * (InLoop * Load.CrowdedRuns + (1 - InLoop) * Load.warps());
    double Blocks = std::min(Resident, std::ceil(Load.Blocks / Sm.Count));
    double Held =
        Blocks * Load.BlockThreads *
        (Load.LocalArrayBytes +
         Words * Word *
             (Load.CrowdedRuns > Load.warps() ? With.SpillsInLoop : 1));
    double Room = std::max(
        On.L1Bytes / 8,
        On.L1Bytes - Blocks * static_cast<double>(Load.Uses.SharedBytes));
    LocalMisses =
        1 - std::min(1.0, Room / (Held + 1)) * (1 - With.LocalPassedOn);
    SpillsPastCache =
        1 - std::min(1.0, On.cacheBytes() /
                              (std::min(Load.Blocks, Blocks * Sm.Count) /
                                   Blocks * Held +
                               1));
  }

  /// What spilled registers write to and read from L2.
  double spillBytes() const {
    constexpr double Word = 4;
    return SpillRequests * Load.WarpSize * Word * LocalMisses;
  }

  /// What one SM does in a clock, if the GPU does \p PerSecond.
  double perClock(double PerSecond, double Otherwise) const {
    return PerSecond > 0 ? PerSecond / (Sm.Count * Sm.ClockHz) : Otherwise;
  }

  /// The clocks that one SM's schedulers and their units need for all of the
  /// launch.
  Clocks execution() const {
    using enum TimeCause;
    constexpr double SpecialLanes = 16;
    auto OnUnit = [&](double Instructions, double Peak, double FlopsPerLane) {
      return Clocks(Arithmetic, Instructions * Load.WarpSize * FlopsPerLane /
                                    perClock(Peak, HUGE_VAL));
    };
    double Slots = perClock(Rates.WarpInstructions.Value, SchedulersPerSm);
    Clocks Integer =
        (Clocks(OtherInstructions, Load.Other * With.OtherInstructions) +
         Clocks(IntegerDivision, Load.Division * With.DivisionInstructions)) *
        (1 / Slots);
    Clocks Issue =
        Integer +
        (Clocks(Arithmetic, Load.Fp32 * (1 - Load.Uses.PackedFp32 / 2) +
                                Load.Fp64 + Load.Half) +
         Clocks(SpecialFunctions, Load.Special) +
         Clocks(OtherInstructions, Load.Memory) +
         Clocks(Spills, SpillRequests)) *
            (1 / Slots);
    // Doubles take the ports of the register file from floats.
    Clocks Units = longerOf(
        longerOf(OnUnit(Load.Fp32, On.fp32Peak(Load.Uses.PackedFp32), 2) +
                     OnUnit(Load.Fp64, On.Peak[Fp64], 2),
                 OnUnit(Load.Half, On.Peak[Fp16], 4)),
        Integer * With.IntegerClocks);
    return overlapped(With.PartOverlap,
                      {longerOf(Issue * (1 / With.IssueShare), Units),
                       Clocks(SpecialFunctions,
                              Load.Special * Load.WarpSize / SpecialLanes),
                       isPipeline() ? Clocks() : products(With.TensorShare)})
        .blaming(IdleLanes, Load.ActiveLanes);
  }

  /// Likewise for its L1, of which shared memory is a part.
  Clocks firstLevel() const {
    using enum TimeCause;
    constexpr double PassBytes = 128;
    double Gathered = Load.GatherSectors * With.GatherShare;
    Clocks Data =
        (Clocks(L1, Load.L1Passes +
                        (Load.L1ExtraLines + Gathered) * With.LineClocks) +
         Clocks(Spills, SpillRequests)) *
            (PassBytes / perClock(Rates.L1Bytes.Value, PassBytes)) +
        (Clocks(SharedMemory, Load.SharedWavefronts) +
         Clocks(Atomics, Load.SharedAtomicTurns * With.SharedAtomicClocks)) *
            (PassBytes / perClock(Rates.SharedBytes.Value, PassBytes));
    // Narrow requests fill the load and store units before the banks.
    double Requests =
        (Load.Memory + SpillRequests) * Load.WarpSize / Sm.MemoryLanes;
    if (Data.total() <= 0)
      Data = Clocks(L1, Requests);
    else if (Requests > Data.total())
      Data = Data * (Requests / Data.total());
    return Data * (1 / With.L1Share);
  }

  /// In bytes read.
  Clocks secondLevelBytes() const {
    constexpr double SectorBytes = 32;
    return Clocks(TimeCause::L2,
                  Load.L2ReadBytes - Load.Pipe.BulkReadBytes +
                      std::max(0.0, Load.L2WriteBytes -
                                        Load.Pipe.BulkWriteBytes -
                                        Load.JoinableBytes * With.JoinedShare) *
                          With.L2WriteCost +
                      Load.GatherSectors * With.GatherShare * SectorBytes +
                      Load.LocalBytes * LocalMisses) +
           Clocks(TimeCause::Spills, spillBytes());
  }

  /// The clocks that L2 needs for the copy engine's whole lines.
  Clocks bulk() const {
    return {TimeCause::L2,
            (Load.Pipe.BulkReadBytes + Load.Pipe.BulkWriteBytes) * Sm.ClockHz /
                (With.BulkL2Share *
                 std::max(Rates.L2Bytes.Value, 2 * On.DramBytesPerSecond))};
  }

  /// The clocks that L2 and DRAM need for all of the launch.
  Clocks memory() const {
    double L2Rate = On.SustainedL2BytesPerSecond > 0
                        ? On.SustainedL2BytesPerSecond
                        : With.L2Share * std::max(Rates.L2Bytes.Value,
                                                  2 * On.DramBytesPerSecond);
    auto Dram = [&](double SpilledEachWay) {
      return dramSeconds(Load.DramReadBytes + SpilledEachWay,
                         Load.DramWriteBytes + SpilledEachWay, On, With) *
             Sm.ClockHz;
    };
    return overlapped(
        With.PartOverlap,
        {Clocks(TimeCause::Dram, Dram(0)) +
             Clocks(TimeCause::Spills,
                    Dram(spillBytes() * SpillsPastCache / 2) - Dram(0)),
         secondLevelBytes() * (Sm.ClockHz / L2Rate) + bulk(),
         Clocks(TimeCause::LastLevel,
                On.LastLevelBytesPerSecond > 0
                    ? Load.LastLevelBytes * Sm.ClockHz /
                          (With.L2Share * On.LastLevelBytesPerSecond)
                    : 0),
         Clocks(TimeCause::L2,
                Load.StoreLines / (With.StoreLinesPerSm * Sm.Count)),
         Clocks(TimeCause::Atomics,
                Load.AtomicTurns / (With.AtomicsPerSm * Sm.Count))});
  }

  /// What a warp waits for, if its scheduler has \p Warps to choose from.
  Clocks waits(const WaitPath &Chain, double Warps) const {
    return waits({Chain, Load.instructions() / Load.warps()}, Warps);
  }

  Clocks waits(const RolePath &Path, double Warps) const {
    const WaitPath &Chain = Path.Waits;
    using enum TimeCause;
    auto Of = [&](std::initializer_list<WaitPath::Wait> Kinds) {
      double Sum = 0;
      for (WaitPath::Wait Kind : Kinds)
        Sum += Chain.Waits[Kind] * Latencies.Waits[Kind];
      return Sum;
    };
    // The latency of an instruction on the chain includes its issue.
    double Others =
        std::max(0.0, Path.Instructions - Chain.Waits[WaitPath::Alu] -
                          Chain.Waits[WaitPath::Fp64Unit]);
    return Clocks(MemoryLatency, Of({WaitPath::Shared, WaitPath::L1,
                                     WaitPath::L2, WaitPath::Dram})) +
           Clocks(DependentInstructions,
                  Of({WaitPath::Alu, WaitPath::SpecialUnit, WaitPath::Fp64Unit,
                      WaitPath::Branch}) +
                      std::max(With.OwnIssue / Warps, Sm.IssueClocks) *
                          Others) +
           Clocks(Barriers, Of({WaitPath::Barrier})) +
           Clocks(BlockScheduling, With.BlockLatency);
  }

  /// As wave(). A block's loads, products and warps keep each other busy, but
  /// for its start and its epilogues, which only another block can hide.
  Clocks pipelinedWave(double Blocks) const {
    using enum TimeCause;
    const Pipeline &Pipe = Load.Pipe;
    double OnSm = std::ceil(Blocks / Sm.Count), Each = 1 / Load.Blocks;
    // Blocks that start as others end even out their shares.
    double Longest = Load.Blocks <= Resident * Sm.Count ? Pipe.LongestBlock : 1;
    Clocks Products = products(With.PipelineTensorShare) * Each;
    Clocks Around = waits(Pipe.Around, 1), Slowest = waits(Pipe.Slowest, 1);
    Clocks Own = Slowest * std::max(0.0, 1 - Around.total() / Slowest.total()) +
                 Products * Pipe.AwaitedProducts;

    // A stage is loaded again only when it has been used.
    double FromDram =
        std::min(1.0, Load.DramReadBytes / (Pipe.BulkReadBytes + 1));
    double RowClocks = Pipe.BulkRows * Each * With.BulkRowClocks;
    Clocks Arrival(MemoryLatency,
                   Pipe.Rounds == 0
                       ? 0
                       : With.BulkLatency +
                             std::max(Pipe.StageBytes / With.SmPortBytes,
                                      RowClocks / Pipe.Rounds) +
                             std::lerp(Latencies.Waits[WaitPath::L2],
                                       Latencies.Waits[WaitPath::Dram],
                                       FromDram));
    Clocks Chain =
        longerOf(Own, (Arrival * Pipe.Rounds + longerOf(Own, Products)) *
                          (1 / std::max(Pipe.Depth, 1.0)));
    Clocks Exposed = Around + Arrival * Pipe.Fills +
                     secondLevelBytes() * (Each / With.SmPortBytes);

    auto Together = [&](double Count, const Clocks &Waits) {
      double Filled = Blocks / (OnSm * Sm.Count) / Longest;
      return overlapped(
          With.PipelineOverlap,
          {(Products * (Count * Longest)).blaming(IdleSms, Filled),
           (longerOf(Execution, FirstLevel) * (Count * Each * Longest))
               .blaming(IdleSms, Filled),
           longerOf(Memory * (Blocks * Each * Count / OnSm),
                    Clocks(L2, RowClocks * Count * Longest)),
           Waits * Longest});
    };
    return longerOf(Together(1, Chain) + Exposed * Longest,
                    Together(OnSm, Chain + Exposed));
  }

  /// \p Blocks that run at once. The SM that has the most decides.
  Clocks wave(double Blocks) const {
    using enum TimeCause;
    if (isPipeline())
      return pipelinedWave(Blocks);
    double OnSm = std::ceil(Blocks / Sm.Count),
           Warps = OnSm * Load.warpsPerBlock();
    double Schedulers = Warps / std::ceil(Warps / SchedulersPerSm);
    Clocks Busy =
        overlapped(With.PartOverlap,
                   {(Execution * (SchedulersPerSm / Schedulers))
                        .blaming(IdleSms, Schedulers / SchedulersPerSm),
                    FirstLevel,
                    Clocks(ConstantMemory,
                           Load.ConstantReplays * With.ConstantReplayClocks)}) *
        (OnSm / Load.Blocks);
    Clocks Port = secondLevelBytes() * (OnSm / Load.Blocks / With.SmPortBytes);
    double Filled = Blocks / (OnSm * Sm.Count);

    double Chain = Load.Typical.clocks(Latencies) + 1;
    double Tied = (1 - With.UntiedWarps) *
                  (1 - Chain / (Chain + Load.Typical.Waits[WaitPath::Barrier] *
                                            With.TiedClocks));
    double Independent = Warps - (Warps - OnSm) * Tied;
    double Power = 1 + (With.MostOverlap - 1) * (Independent - 1) /
                           (Independent - 1 + With.HalfOverlapWarps);
    return overlapped(
        Power, {Busy.blaming(IdleSms, Filled),
                longerOf(Memory * (Blocks / Load.Blocks),
                         Port.blaming(IdleSms, Filled)),
                waits(Load.Typical, std::ceil(Warps / SchedulersPerSm))});
  }

  const Workload &Load;
  const Gpu &On;
  const TimeConstants &With;
  Multiprocessor Sm;
  Ceilings Rates;
  WaitPath Latencies;
  /// The blocks that an SM holds.
  double Resident;
  double SpillRequests = 0, LocalMisses = 0, SpillsPastCache = 0;
  /// Of the whole launch; a wave takes its share.
  Clocks Execution, FirstLevel, Memory;
};

} // namespace

WaitPath latenciesOf(const Gpu &On, const TimeConstants &With) {
  constexpr double CutDown = 8;
  Multiprocessor Sm(On);
  return WaitPath(WaitPath::Alu, With.AluLatency) +
         WaitPath(WaitPath::SpecialUnit, With.SpecialLatency) +
         WaitPath(WaitPath::Fp64Unit, On.Peak[Fp64] * CutDown < On.Peak[Fp32]
                                          ? With.SlowFp64Latency
                                          : With.Fp64Latency) +
         WaitPath(WaitPath::Branch, With.BranchLatency) +
         WaitPath(WaitPath::Barrier, With.BarrierLatency) +
         WaitPath(WaitPath::Shared, Sm.SharedLatency) +
         WaitPath(WaitPath::L1, Sm.L1Latency) +
         WaitPath(WaitPath::L2, Sm.L2Latency * With.LoadedLatency) +
         WaitPath(WaitPath::Dram, Sm.DramLatency * With.LoadedLatency);
}

Prediction predict(const Workload &Load, const Gpu &On,
                   const TimeConstants &With) {
  assert(Load.Blocks > 0 && Load.BlockThreads > 0 && "an empty launch");
  return Predictor(Load, On, With).run();
}

Prediction predictWithRange(const Workload &Load, const Gpu &On,
                            double MinimumSeconds, bool RestsOnData) {
  Prediction Result = predict(Load, On);
  if (Result.Seconds < MinimumSeconds) {
    for (TimeShare &Each : Result.Causes)
      Each.Seconds *= MinimumSeconds / Result.Seconds;
    Result.Seconds = MinimumSeconds;
  }
  const threshold::Spread &Usual =
      RestsOnData ? threshold::SpreadOnData
      : Result.shareOf(TimeCause::Dram) >= threshold::Streaming
          ? threshold::SpreadOfStreams
          : threshold::SpreadOfOthers;
  Result.Least = std::max(Result.Seconds * Usual.Least, MinimumSeconds);
  Result.Most = Result.Seconds * Usual.Most;
  return Result;
}

} // namespace roofline
