#ifndef ROOFLINE_PASSES_IR_HOISTEDLOADS_H
#define ROOFLINE_PASSES_IR_HOISTEDLOADS_H

namespace llvm {
class Function;
} // namespace llvm

namespace roofline {

/// Replaces each load that hoisting has left just after a store to the same
/// place by the stored value, which is often the bound of the loop.
bool forwardStoresToHoistedLoads(llvm::Function &Kernel);

} // namespace roofline

#endif
