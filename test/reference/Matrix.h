// Decodes tensor-core instructions. A fragment's contents are spread over a
// warp, which one thread cannot see, so they are counted but not computed.
#ifndef ROOFLINE_TEST_REFERENCE_MATRIX_H
#define ROOFLINE_TEST_REFERENCE_MATRIX_H

#include "Emitter.h"
#include "PtxSyntax.h"

#include "llvm/IR/Instructions.h"

namespace roofline::reference {

/// Name is what follows "llvm.nvvm.wmma.". Returns whether it is supported.
bool decodeWmma(Emitter &Out, llvm::CallInst &Call, llvm::StringRef Name);

/// Decodes mma or wgmma.mma_async. Returns whether it is supported.
bool decodeMatrixProduct(Emitter &Out, const PtxStatement &Product);

} // namespace roofline::reference

#endif
