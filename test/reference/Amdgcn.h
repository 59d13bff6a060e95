// Decodes AMD's intrinsics, and the calls of its device libraries.
#ifndef ROOFLINE_TEST_REFERENCE_AMDGCN_H
#define ROOFLINE_TEST_REFERENCE_AMDGCN_H

#include "Emitter.h"

#include "llvm/IR/Instructions.h"

namespace roofline::reference {

/// Returns whether the function is supported.
bool decodeAmdgcnCall(Emitter &Out, llvm::CallInst &Call,
                      llvm::StringRef Callee);

} // namespace roofline::reference

#endif
