#include "passes/ir/Names.h"

#include "passes/target/Target.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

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

static void rememberName(User &Use, StringRef Name) {
  if (auto *I = dyn_cast<Instruction>(&Use))
    I->getFunction()->addFnAttr(DynamicSharedName, Name);
  else
    for (User *Next : Use.users())
      rememberName(*Next, Name);
}

void mergeDynamicShared(Module &M) {
  GlobalVariable *Dynamic = nullptr;
  for (GlobalVariable &Array : M.globals()) {
    if (!Array.isDeclaration() ||
        Target::of(M).memoryOf(Array) != Memory::Shared)
      continue;
    rememberName(Array, sourceName(Array));
    if (Dynamic) {
      Array.replaceAllUsesWith(Dynamic);
    } else {
      Dynamic = &Array;
      Dynamic->setName(DynamicSharedName);
    }
  }
}

std::string dynamicSharedName(const Function &Kernel) {
  return Kernel.getFnAttribute(DynamicSharedName).getValueAsString().str();
}

} // namespace roofline
