#ifndef ROOFLINE_PASSES_IR_LOCALSCALARS_H
#define ROOFLINE_PASSES_IR_LOCALSCALARS_H

#include "llvm/IR/Function.h"

namespace roofline {

/// In a long function, turns the seldom-used scalar variables into values. For
/// each of them, sroa would walk the whole rest of the function.
void promoteLocalScalars(llvm::Function &F);

} // namespace roofline

#endif
