#ifndef ROOFLINE_PASSES_COUNT_DRAM_H
#define ROOFLINE_PASSES_COUNT_DRAM_H

#include "passes/count/WorkingSets.h"

namespace roofline {

/// Estimates DRAM traffic from a cold cache: the footprint in sectors, and what
/// has to be moved again because it does not stay in L2.
class DramEstimate {
public:
  DramEstimate(const Launch &Call, const Gpu &On, double Cache,
               const Execution &Of, DomainCounter &Times);

  /// Takes out of \p Reached the reads of arrays that only get what the same
  /// thread has written.
  void dropOwnReads(llvm::ArrayRef<AccessGroup> Groups, Footprint &Reached);
  Integer total(llvm::ArrayRef<AccessGroup> Groups, const Footprint &Reached);
  /// Whether the total rests on how much stays in L2.
  bool overflowsCache() const { return Overflow != 0; }
  /// The part of the total that per-thread arrays cause.
  const Integer &spilled() const { return Spilled; }

private:
  Integer rereads(llvm::ArrayRef<AccessGroup> Groups, const Integer &Once);
  bool follows(const AccessPiece &Load, const AccessPiece &Store);
  Integer spills();

  const Launch &Call;
  const Execution &Of;
  DomainCounter &Times;

  Integer CacheBytes, BlocksInFlight, Overflow, Spilled;
  Budget Steps;
  WorkingSets Sets;
};

} // namespace roofline

#endif
