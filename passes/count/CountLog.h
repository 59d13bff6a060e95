#ifndef ROOFLINE_PASSES_COUNT_COUNTLOG_H
#define ROOFLINE_PASSES_COUNT_COUNTLOG_H

#include "passes/count/DomainCounter.h"

namespace roofline {

/// Tells how one launch's counts came about; docs/development.md has a sample.
/// The functions are called in this order.
class CountLog {
public:
  /// Prints the launch and the normalised IR. The loops follow while the kernel
  /// is executed.
  CountLog(llvm::raw_ostream &OS, const KernelModel &Kernel,
           const Launch &Call);

  /// Notes that \p Why keeps a figure from being exact.
  void addCause(Metric Of, const Assumption &Why);
  /// The blocks that \p Wanted picks: where and how often they run, and what
  /// they add. It may spend steps, so the counts must be complete.
  void printBlocks(const llvm::Twine &Title, const Execution &Of,
                   DomainCounter &Times,
                   llvm::function_ref<bool(const BlockWork *)> Wanted);
  void printTotals(const Counts &Work);

private:
  llvm::raw_ostream &OS;
  ByMetric<std::vector<Assumption>> Causes;
};

} // namespace roofline

#endif
