#ifndef ROOFLINE_PASSES_IR_NAMES_H
#define ROOFLINE_PASSES_IR_NAMES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class Function;
class Module;
class Value;
} // namespace llvm

namespace roofline {

/// What the source calls an argument, a local array or a variable; empty for a
/// temporary.
std::string sourceName(const llvm::Value &Object);

/// All extern __shared__ arrays start at one address, so they become one array
/// of this name. Each function remembers what it called it.
inline constexpr llvm::StringRef DynamicSharedName = "extern-shared";
void mergeDynamicShared(llvm::Module &M);
/// Empty if the kernel only uses it through other functions.
std::string dynamicSharedName(const llvm::Function &Kernel);

} // namespace roofline

#endif
