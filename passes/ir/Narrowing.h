#ifndef ROOFLINE_PASSES_IR_NARROWING_H
#define ROOFLINE_PASSES_IR_NARROWING_H

// One double operation on floats, rounded to float at once, gives what the
// float operation gives. nvcc and clang both emit that one, so `y = 0.5 * x`
// has no fp64 in it; `y = 0.1 * x` and `y = 0.5 * x + z` have.

namespace llvm {
class Instruction;
} // namespace llvm

namespace roofline {

/// Whether \p I is an operation on doubles that runs in float.
bool isNarrowed(const llvm::Instruction &I);

/// Whether \p I converts to or from double, and stays in the machine code.
bool isFp64Conversion(const llvm::Instruction &I);

} // namespace roofline

#endif
