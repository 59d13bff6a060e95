#ifndef ROOFLINE_PASSES_COUNT_IDLELANES_H
#define ROOFLINE_PASSES_COUNT_IDLELANES_H

#include "passes/count/DomainCounter.h"

namespace roofline {

/// The lanes that take part in an unmasked product without having reached it.
class IdleLanes {
public:
  /// \p Of has all threads of a launch with blocks of \p Block.
  IdleLanes(const Execution &Of, const Dim3 &Block, DomainCounter &Times);

  /// Their FLOPs, if lanes reach \p Product \p Count times.
  Integer flopsOf(const UnmaskedProduct &Product, const Integer &Count) const;

private:
  struct Runs {
    double Active = 0, Idle = 0;
  };
  llvm::DenseMap<const llvm::Instruction *, Runs> ByProduct;
};

} // namespace roofline

#endif
