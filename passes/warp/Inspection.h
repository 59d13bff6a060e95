#ifndef ROOFLINE_PASSES_WARP_INSPECTION_H
#define ROOFLINE_PASSES_WARP_INSPECTION_H

#include "model/Minimum.h"
#include "passes/count/Tally.h"
#include "passes/warp/Requests.h"

namespace roofline {

/// One launch while its breakdown is being worked out.
class Inspection {
public:
  Inspection(const KernelModel &Kernel, const Gpu &On, const Launch &Call,
             Counts &Work, Scenario Data);
  Breakdown run();
  /// The sectors of each array that are sure to cross DRAM, cache permitting.
  CertainTraffic certainTraffic();

private:
  // Accesses.cpp: requests and their transactions.
  void addRequests(const RequestGroup &Group);
  void addLocalAccess(const Touch &T);
  AccessCost &accessCost(const Touch &T);
  void labelAccuracy(const Touch &T);

  // Guesses.cpp: costs that are too uncertain to warn of, or to count on.
  bool restsOnGuess(const Touch &T, const AccessCost &Cost) const;
  bool restsOn(const Doubts &Set, Assumption::Kind Why) const;
  void findImpossibleOccasions();

  // Caches.cpp: what passes each level, by array.
  void addArrays();
  void addL2Traffic();
  void shareOutDram();
  void addSerialAtomics();

  // Lines.cpp: work by source line.
  void addBlocks();
  LineCost &lineOf(const llvm::Instruction &I);

  // Inspect.cpp
  /// How often whole warps run an occasion.
  const Integer &warpsOf(size_t OccasionIndex);
  /// What a figure that follows the bytes of \p Space is multiplied by.
  double scaleOf(Storage Space) const {
    return Scales[static_cast<size_t>(Space)];
  }
  void findScales();
  std::optional<Storage> storageOf(const Touch &T) const;
  std::string nameOf(const Touch &T) const;
  ArrayTraffic &array(Storage Space, const std::string &Name);

  const KernelModel &Kernel;
  const TargetSizes &Sizes;
  const Gpu &On;
  const Launch &Call;
  Counts &Work;
  Budget ForTrace, Steps, ForWarps;
  Trace Of;
  Tally Times;
  std::vector<std::optional<Integer>> Warps;
  /// Where the counts came from sampled threads, this trace has only guessed.
  std::array<double, StorageNames.size()> Scales{};
  double WorkScale = 1;
  /// Those that overrun shared memory, as only an assumed size would.
  std::set<size_t> Impossible;

  Breakdown Result;
  std::map<std::tuple<Location, Storage, std::string, bool>, AccessCost>
      Accesses;
  std::map<std::pair<Storage, std::string>, ArrayTraffic> Arrays;
  std::map<std::pair<Location, Location>, LineCost> Lines;
};

} // namespace roofline

#endif
