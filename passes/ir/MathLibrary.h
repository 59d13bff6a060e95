#ifndef ROOFLINE_PASSES_IR_MATHLIBRARY_H
#define ROOFLINE_PASSES_IR_MATHLIBRARY_H

#include "passes/ir/Work.h"

namespace llvm {
class CallBase;
class Constant;

} // namespace llvm

namespace roofline {

/// The C name of the math function that \p Call calls, such as "expf", whether
/// in the target's library or as an LLVM intrinsic. An approximate one starts
/// with "fast_", and a rounding mode follows as in "fadd_rn". Empty for any
/// other call.
std::string mathFunctionName(const llvm::CallBase &Call);

/// Adds the cost of one call in each of \p Lanes. A function that only rounds,
/// converts or compares costs nothing. A cosf \p BesideSine costs what sincos
/// does beyond the sine.
void addMathCost(const Target &Arch, llvm::StringRef Name, Precision Of,
                 bool Fast, int64_t Lanes, BlockWork &Into,
                 bool BesideSine = false);

/// The result of a math function on constants. Sets \p Approximate if another
/// implementation may round it differently.
llvm::Constant *foldMathCall(const llvm::CallBase &Call,
                             llvm::ArrayRef<llvm::Constant *> Arguments,
                             bool &Approximate);

} // namespace roofline

#endif
