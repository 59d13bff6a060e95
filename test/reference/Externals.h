// Decodes calls of intrinsics and of libdevice.
#ifndef ROOFLINE_TEST_REFERENCE_EXTERNALS_H
#define ROOFLINE_TEST_REFERENCE_EXTERNALS_H

#include "Emitter.h"

#include "llvm/IR/Instructions.h"

namespace roofline::reference {

/// Finds a special register by its PTX name, such as "tid.x" or "laneid".
std::optional<Register> specialRegister(llvm::StringRef Name);

/// Returns whether the function is supported.
bool decodeExternalCall(Emitter &Out, llvm::CallInst &Call,
                        llvm::StringRef Callee);

} // namespace roofline::reference

#endif
