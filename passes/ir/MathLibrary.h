#ifndef ROOFLINE_PASSES_IR_MATHLIBRARY_H
#define ROOFLINE_PASSES_IR_MATHLIBRARY_H

#include "passes/ir/Work.h"

namespace llvm {
class CallBase;
class Constant;
class Module;
} // namespace llvm

namespace roofline {

/// Stands in for libdevice, which is not linked: its integer helpers become
/// LLVM's own operations, and the rest become calls without side effects.
void describeLibdevice(llvm::Module &M);

/// The C name of the math function that \p Call calls, such as "expf", whether
/// through libdevice or an LLVM intrinsic. Empty for any other call.
std::string mathFunctionName(const llvm::CallBase &Call);

/// Adds the cost of one call in each of \p Lanes. A function that only rounds,
/// converts or compares costs nothing.
void addMathCost(llvm::StringRef Name, Precision Of, bool Fast, int64_t Lanes,
                 BlockWork &Into);

/// The result of a libdevice call on constants. Sets \p Approximate if another
/// implementation may round it differently.
llvm::Constant *foldLibdevice(const llvm::CallBase &Call,
                              llvm::ArrayRef<llvm::Constant *> Arguments,
                              bool &Approximate);

} // namespace roofline

#endif
