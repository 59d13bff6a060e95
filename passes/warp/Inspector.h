#ifndef ROOFLINE_PASSES_WARP_INSPECTOR_H
#define ROOFLINE_PASSES_WARP_INSPECTOR_H

// This folder finds what a launch costs when its threads run as warps. It
// executes the kernel again with shared addresses, joins accesses into the
// requests that a compiler would emit (Requests.h), evaluates the lanes of some
// warps (WarpSample.h), and counts their sectors or wavefronts
// (Transactions.h). With floats,
//
//   x[2 * threadIdx.x]
//
// is one request a warp, and takes twice the sectors that its bytes need. The
// ratios come from the sample, and the totals from the counted threads.

#include "passes/count/IdleLanes.h"
#include "passes/ir/InstructionCosts.h"
#include "passes/sample/SampledCounts.h"
#include "passes/warp/CriticalPath.h"
#include "passes/warp/Requests.h"

namespace roofline {

/// The state of one call of inspect().
class Inspector {
public:
  Inspector(const KernelModel &Kernel, const Gpu &On, const Launch &Call,
            const Counts &Work, Scenario Data);
  Inspection run();

private:
  // Accesses.cpp: requests and their transactions.
  void addRequests(const RequestGroup &Group);
  void addLocalAccess(const SymbolicAccess &T);
  void addAsynchronousAccess(const SymbolicAccess &T);
  AccessCost &accessCost(const SymbolicAccess &T);
  void labelAccuracy(const SymbolicAccess &T);
  /// Null unless the sample knows better than evaluated warps how its lanes
  /// lie.
  const sampler::AccessStatistics *sampledLanes(const SymbolicAccess &T,
                                                bool OnData) const;

  // Certainty.cpp: costs that are too uncertain to warn of, or to count on.
  bool restsOnGuess(const SymbolicAccess &T, const AccessCost &Cost) const;
  bool restsOn(const AssumptionSet &Set, Assumption::Kind Why) const;
  void findImpossibleDomains();
  /// The sectors of each array that are sure to cross DRAM, cache permitting.
  CertainTraffic certainTraffic();

  // Caches.cpp: what passes each level, by array.
  void addArrays();
  void addL2Traffic();
  void shareOutDram();
  void addSerialAtomics();

  // Lines.cpp: work by source line.
  void addBlocks();
  LineCost &lineOf(const llvm::Instruction &I);

  // Contention.cpp: lanes that take turns.
  struct LaneSpread;
  LaneSpread spreadOf(const SymbolicAccess &T);
  void addAtomics();
  double sectorsInUse(const SymbolicAccess &T);
  void addConstantLoads();

  // Load.cpp: what the expected time needs.
  double divergenceOf(size_t DomainIndex) const;
  void addToLoad(const llvm::Instruction &I, const BlockWork &Does,
                 const InstructionCost &Cost, double Warps);
  void addStep(const llvm::Instruction &I, const BlockWork &Does,
               const InstructionCost &Cost, double Copies);
  WaitPath latencyOf(const SymbolicAccess &T,
                     const std::map<std::string, Traffic> &AtL1);
  void addTraffic();
  void addPaths();
  void finishLoad();

  // Pipeline.cpp: copies and products that run beside the warps.
  using BlockRuns = llvm::DenseMap<const llvm::BasicBlock *, double>;
  void addPipeline();
  /// The warps of a block that run a domain, one bit each.
  uint64_t warpsReaching(size_t DomainIndex) const;
  /// How often each of them does, in the mean block.
  double runsOfWarp(size_t DomainIndex, uint64_t Which);
  void addStages(llvm::ArrayRef<const llvm::Loop *> Steady);
  void addRoles(llvm::ArrayRef<const llvm::Loop *> Steady);
  double longestShare(size_t DomainIndex);

  // Inspector.cpp
  struct DomainWarps {
    /// How often whole warps run in it.
    Integer Count;
    /// How many warps of a block, and what share of the blocks, take part.
    double WarpsOfBlock = 1, ShareOfBlocks = 1;
  };
  const DomainWarps &warpsIn(size_t DomainIndex);
  const Integer &warpsOf(size_t DomainIndex) {
    return warpsIn(DomainIndex).Count;
  }
  /// What a figure that follows the bytes of \p Space is multiplied by.
  double scaleOf(Storage Space) const { return Scales.at(Space); }
  /// Likewise for the runs of \p Block.
  double scaleOf(const llvm::BasicBlock &Block) const;
  void findScales();
  std::optional<Storage> storageOf(const SymbolicAccess &T) const;
  std::string nameOf(const SymbolicAccess &T) const;
  ArrayTraffic &array(Storage Space, const std::string &Name);

  const KernelModel &Kernel;
  const TargetSizes &Sizes;
  const Gpu &On;
  const Launch &Call;
  const Counts &Work;
  Budget ForExecution, Steps, ForWarps;
  Execution Of;
  DomainCounter Times;
  SampledCounts Sampled;
  IdleLanes Idle;
  std::vector<std::optional<DomainWarps>> Warps;
  /// The counts over this execution's own totals. They differ from 1 where the
  /// counts came from sampled threads, for which this execution has guessed.
  std::map<Storage, double> Scales;
  double WorkScale = 1, FlopScale = 1;
  /// The domains whose accesses overrun shared memory, as only an assumed size
  /// would.
  std::set<size_t> Impossible;

  /// Those of the counts, and an empty one for each array that they lack.
  std::map<std::string, ArrayFootprint> Footprints;
  std::vector<Assumption> Assumptions;
  Breakdown Result;
  std::map<std::tuple<Location, Storage, std::string, bool>, AccessCost>
      Accesses;
  std::map<std::pair<Storage, std::string>, ArrayTraffic> Arrays;
  std::map<std::pair<Location, Location>, LineCost> Lines;
  /// By array: what the copy engine moves to and from L2.
  std::map<std::string, Traffic> BulkBytes;
  std::map<Location, double> Divisions;
  llvm::DenseMap<const llvm::Loop *, unsigned> LoopNumbers;
  llvm::DenseMap<const llvm::Instruction *, Timing> Timings;
};

} // namespace roofline

#endif
