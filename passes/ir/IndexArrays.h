#ifndef ROOFLINE_PASSES_IR_INDEXARRAYS_H
#define ROOFLINE_PASSES_IR_INDEXARRAYS_H

#include "llvm/IR/PassManager.h"

namespace roofline {

/// Branches and addresses that come from a local array, or from an object that
/// holds one, look like data until it is split into scalars. Unrolls the
/// innermost short loops that stand in the way, and says if there were any. The
/// loops must be in simplified and LCSSA form.
bool unrollOverIndexArrays(llvm::Function &Kernel,
                           llvm::FunctionAnalysisManager &Analyses);

} // namespace roofline

#endif
