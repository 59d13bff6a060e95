#include "passes/ir/Names.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Value.h"

using namespace llvm;

namespace roofline {

std::string sourceName(const Value &Object) {
  StringRef Name = Object.getName();
  if (Name.starts_with("ref.tmp") || Name.starts_with("agg.tmp") ||
      Name.starts_with("retval"))
    return "";
  // Inlining and splitting add suffixes, and a static local has its function
  // in front.
  std::string Full = demangle(Name.split('.').first);
  return Full.substr(Full.rfind(':') + 1);
}

} // namespace roofline
