#ifndef ROOFLINE_PASSES_IR_FIRSTARRIVAL_H
#define ROOFLINE_PASSES_IR_FIRSTARRIVAL_H

namespace llvm {
class ICmpInst;
class Value;
} // namespace llvm

namespace roofline {

class KernelModel;

/// Finds the idiom in which blocks add to a sum under a lock, and the first to
/// get it has nothing to add to:
///
///   while (atomicCAS(lock, 0, 1) == 1) {}
///   if (*flag == 0) *flag = 1; else part += *sum;
///
/// It gives the pointer to the flag if \p Test is that comparison, else null.
const llvm::Value *firstArrivalFlagOf(const llvm::ICmpInst &Test,
                                      const KernelModel &Kernel);

} // namespace roofline

#endif
