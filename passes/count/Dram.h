#ifndef ROOFLINE_PASSES_COUNT_DRAM_H
#define ROOFLINE_PASSES_COUNT_DRAM_H

#include "passes/count/Footprint.h"

namespace roofline {

/// Estimates DRAM traffic from a cold cache: the footprint in sectors, and what
/// has to be moved again because it does not stay in L2.
class DramEstimate {
public:
  DramEstimate(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
               const Trace &Of, Tally &Times, Scenario Data);

  Integer total(llvm::ArrayRef<Bundle> Bundles, const Footprint &Reached);
  /// Whether the total rests on how much stays in L2.
  bool overflowsCache() const { return Overflow != 0; }

private:
  using Limits = std::map<Var, Range>;
  /// The strands of each array and direction.
  using Streams = std::vector<std::vector<Strand>>;

  Integer rereads(llvm::ArrayRef<Bundle> Bundles);
  Integer spills();
  std::pair<Limits, Integer> window(const Integer &Blocks) const;
  Integer workingSet(const Streams &All, const Limits &Within);
  Integer sweep(const Streams &All, const Limits &Within, size_t Depth);

  const KernelModel &Kernel;
  const Launch &Call;
  const Trace &Of;
  Tally &Times;
  Scenario Data;
  Integer CacheBytes, BlocksInFlight, Overflow;
  Budget Steps;
};

} // namespace roofline

#endif
