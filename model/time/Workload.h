#ifndef ROOFLINE_MODEL_TIME_WORKLOAD_H
#define ROOFLINE_MODEL_TIME_WORKLOAD_H

#include "model/time/Occupancy.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace roofline {

/// The waits, by kind, that follow each other on a path through a kernel.
struct WaitPath {
  enum Wait : uint8_t {
    Alu,
    SpecialUnit,
    Fp64Unit,
    Branch,
    Barrier,
    Shared,
    L1,
    L2,
    Dram
  };
  static constexpr std::array<llvm::StringRef, 9> Names{
      "alu",    "special", "fp64", "branch", "barrier",
      "shared", "l1",      "l2",   "dram"};

  WaitPath() = default;
  WaitPath(Wait Kind, double Count) { Waits[Kind] = Count; }

  WaitPath &operator+=(const WaitPath &Other) {
    for (auto [Own, More] : llvm::zip(Waits, Other.Waits))
      Own += More;
    return *this;
  }
  friend WaitPath operator+(WaitPath A, const WaitPath &B) { return A += B; }
  friend WaitPath operator*(WaitPath A, double Times) {
    for (double &Count : A.Waits)
      Count *= Times;
    return A;
  }
  /// With the clocks that one wait of each kind takes.
  double clocks(const WaitPath &Latencies) const {
    double Sum = 0;
    for (auto [Count, Each] : llvm::zip(Waits, Latencies.Waits))
      Sum += Count * Each;
    return Sum;
  }

  std::array<double, Names.size()> Waits{};
};

/// What one warp goes through.
struct RolePath {
  WaitPath Waits;
  double Instructions = 0;
};

/// Copies and products that run beside the warps. Figures are for one block.
struct Pipeline {
  /// The stages that it loads, their size, and how many it holds at once.
  double Rounds = 0, StageBytes = 0, Depth = 0;
  /// How often it starts with no stage loaded.
  double Fills = 0;
  /// The share of its products that one warp stops for.
  double AwaitedProducts = 0;
  /// All of its slowest warp, and what holds up the tensor cores outside the
  /// loop over stages, such as an epilogue.
  RolePath Slowest, Around;
  /// The work of the busiest block over the mean; 0 if there is no pipeline.
  double LongestBlock = 0;
  /// The part of the whole launch's L2 traffic that is the copy engine's.
  double BulkReadBytes = 0, BulkWriteBytes = 0;
  /// The runs of adjacent bytes that it moves, such as the rows of boxes.
  double BulkRows = 0;
};

/// All that the expected time of a launch rests on, for typical data. Figures
/// are for the whole launch, and instructions are those of warps. A rule prices
/// its finding by changing a copy.
struct Workload {
  double Blocks = 0, BlockThreads = 0, WarpSize = 0;
  Resources Uses;

  /// Instructions, each under one name. Memory has shuffles too.
  double Fp32 = 0, Fp64 = 0, Half = 0, Special = 0, Memory = 0, Division = 0,
         Other = 0;
  /// At the peaks of the tensor cores.
  double TensorSeconds = 0;
  /// The share of the instructions' lanes that are active.
  double ActiveLanes = 1;
  /// The length of the code that runs, in instructions.
  double CodeSize = 0;

  /// The clocks that L1 needs for its sectors, and the further cache lines that
  /// it looks up for scattered ones.
  double L1Passes = 0, L1ExtraLines = 0;
  /// Those of the further lines that stores go to, each as a request to L2.
  double StoreLines = 0;
  double SharedWavefronts = 0;
  /// The sectors that accesses at addresses from data would add, if no two
  /// lanes shared one.
  double GatherSectors = 0;
  /// The addresses of constant loads, beyond the first of each.
  double ConstantReplays = 0;
  double L2ReadBytes = 0, L2WriteBytes = 0, DramReadBytes = 0,
         DramWriteBytes = 0;
  /// What misses L2, if there is a cache behind it.
  double LastLevelBytes = 0;
  /// The part of the writes to L2 that L1 could join.
  double JoinableBytes = 0;
  /// The traffic of arrays in local memory, and their size in one thread.
  double LocalBytes = 0, LocalArrayBytes = 0;
  /// The runs of the code that needs the most registers.
  double CrowdedRuns = 0;

  /// Updates of a sector that L2 makes one by one: all of them, and those that
  /// must follow each other. Then those of shared memory.
  double AtomicTurns = 0, SerialAtomicTurns = 0, SharedAtomicTurns = 0;

  /// Of the slowest warp in an average block, and in the slowest block.
  WaitPath Typical, Longest;
  Pipeline Pipe;

  double warpsPerBlock() const { return std::ceil(BlockThreads / WarpSize); }
  double warps() const { return Blocks * warpsPerBlock(); }
  double instructions() const {
    return Fp32 + Fp64 + Half + Special + Memory + Division + Other;
  }
  Occupancy occupancy(const Multiprocessor &Sm) const {
    return occupancyOf(Uses, std::llround(BlockThreads), std::llround(WarpSize),
                       Sm);
  }

  /// Calls \p Visit with the name of each figure and a reference to it.
  void forEachFigure(auto &&Visit) {
    Visit("blocks", Blocks);
    Visit("block-threads", BlockThreads);
    Visit("warp-size", WarpSize);
    Visit("registers", Uses.Registers);
    Visit("shared-bytes", Uses.SharedBytes);
    Visit("spill-bytes", Uses.SpillBytes);
    Visit("packed-fp32", Uses.PackedFp32);
    Visit("fp32", Fp32);
    Visit("fp64", Fp64);
    Visit("half", Half);
    Visit("special", Special);
    Visit("memory", Memory);
    Visit("division", Division);
    Visit("other", Other);
    Visit("tensor-seconds", TensorSeconds);
    Visit("active-lanes", ActiveLanes);
    Visit("code-size", CodeSize);
    Visit("l1-passes", L1Passes);
    Visit("l1-extra-lines", L1ExtraLines);
    Visit("store-lines", StoreLines);
    Visit("shared-wavefronts", SharedWavefronts);
    Visit("gather-sectors", GatherSectors);
    Visit("constant-replays", ConstantReplays);
    Visit("l2-read", L2ReadBytes);
    Visit("l2-write", L2WriteBytes);
    Visit("last-level", LastLevelBytes);
    Visit("joinable", JoinableBytes);
    Visit("dram-read", DramReadBytes);
    Visit("dram-write", DramWriteBytes);
    Visit("local-bytes", LocalBytes);
    Visit("local-array-bytes", LocalArrayBytes);
    Visit("crowded-runs", CrowdedRuns);
    Visit("atomic-turns", AtomicTurns);
    Visit("serial-atomic-turns", SerialAtomicTurns);
    Visit("shared-atomic-turns", SharedAtomicTurns);
    Visit("rounds", Pipe.Rounds);
    Visit("stage-bytes", Pipe.StageBytes);
    Visit("depth", Pipe.Depth);
    Visit("fills", Pipe.Fills);
    Visit("awaited-products", Pipe.AwaitedProducts);
    Visit("longest-block", Pipe.LongestBlock);
    Visit("bulk-read", Pipe.BulkReadBytes);
    Visit("bulk-write", Pipe.BulkWriteBytes);
    Visit("bulk-rows", Pipe.BulkRows);
    for (auto [Role, Path] :
         {std::pair{"slowest-", &Pipe.Slowest}, {"around-", &Pipe.Around}}) {
      Visit(std::string(Role) + "instructions", Path->Instructions);
      for (auto [Name, Count] : llvm::zip(WaitPath::Names, Path->Waits.Waits))
        Visit(Role + Name.str(), Count);
    }
    for (auto [Name, Usual, Most] :
         llvm::zip(WaitPath::Names, Typical.Waits, Longest.Waits)) {
      Visit("typical-" + Name.str(), Usual);
      Visit("longest-" + Name.str(), Most);
    }
  }
};

} // namespace roofline

#endif
