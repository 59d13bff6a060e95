#ifndef ROOFLINE_PASSES_IR_NAMES_H
#define ROOFLINE_PASSES_IR_NAMES_H

#include <string>

namespace llvm {
class Value;
} // namespace llvm

namespace roofline {

/// What the source calls an argument, a local array or a variable; empty for a
/// temporary.
std::string sourceName(const llvm::Value &Object);

} // namespace roofline

#endif
