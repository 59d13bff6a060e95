#ifndef ROOFLINE_PASSES_PTX_LOWER_H
#define ROOFLINE_PASSES_PTX_LOWER_H

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace roofline {

/// Puts markers in front of every inline-PTX statement and NVVM intrinsic.
void lowerNvidiaOperations(llvm::Function &Kernel);

/// For lowerNvidiaOperations.
void lowerIntrinsic(llvm::CallBase &Call);

} // namespace roofline

#endif
