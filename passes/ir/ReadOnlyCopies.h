#ifndef ROOFLINE_PASSES_IR_READONLYCOPIES_H
#define ROOFLINE_PASSES_IR_READONLYCOPIES_H

namespace llvm {
class Function;
} // namespace llvm

namespace roofline {

/// Leaves parameter memory read-only, by copying the by-value structs that the
/// kernel changes. Then reads parameters and constant tables in place of their
/// unchanged local copies, so that the values in them are known.
void resolveReadOnlyCopies(llvm::Function &Kernel);

} // namespace roofline

#endif
