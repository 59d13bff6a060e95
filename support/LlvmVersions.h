#ifndef ROOFLINE_SUPPORT_LLVMVERSIONS_H
#define ROOFLINE_SUPPORT_LLVMVERSIONS_H

// All that differs between LLVM 19 and 22. The functions are templates, so that
// this needs no header of Clang.

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/CallingConv.h"

#include <algorithm>
#include <optional>

#if LLVM_VERSION_MAJOR >= 22

#define ROOFLINE_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#define ROOFLINE_HAS_LSP 1
#define ROOFLINE_HAS_ARCH_LIST 1
#define ROOFLINE_HAS_CLUSTER_DIMS 1
#define ROOFLINE_HAS_POISON_REUSE_GUARD 1
#define ROOFLINE_HAS_GUIDE_TARGET_ERROR 1
#define ROOFLINE_SWAPS_REDUX_OPERANDS 0
#define ROOFLINE_NEWEST_PTX "ptx88"

namespace roofline {

using llvm::StringSwitch;

bool isPtxKernel(const auto &Function) {
  return Function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

/// Of __launch_bounds__; 0 if there is none.
int64_t ptxLaunchBoundOf(const auto &Kernel) {
  return Kernel.getFnAttributeAsParsedInteger("nvvm.maxntid");
}

/// The value of a directive such as "minctasm"; 0 if there is none.
int64_t ptxDirectiveOf(const auto &Kernel, const std::string &Name) {
  return Kernel.getFnAttributeAsParsedInteger("nvvm." + Name);
}

/// As a DiagnosticsEngine takes them. They are never freed.
template <typename Options> Options &newDiagnosticOptions() {
  return *new Options;
}

/// Spells __ldg as an invariant load, which can leave a loop.
void upgradeNvvmIntrinsics(auto &) {}

} // namespace roofline

#else

#define ROOFLINE_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#define ROOFLINE_HAS_LSP 0
#define ROOFLINE_HAS_ARCH_LIST 0
#define ROOFLINE_HAS_CLUSTER_DIMS 0
#define ROOFLINE_HAS_POISON_REUSE_GUARD 0
#define ROOFLINE_HAS_GUIDE_TARGET_ERROR 0
// A fault in its header, for __reduce_add_sync and the like.
#define ROOFLINE_SWAPS_REDUX_OPERANDS 1
#define ROOFLINE_NEWEST_PTX "ptx85"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

namespace roofline {

/// LLVM 19's takes no lists.
template <typename T> class StringSwitch {
public:
  using List = std::initializer_list<llvm::StringRef>;
  explicit StringSwitch(llvm::StringRef Text) : Text(Text) {}

  // NOLINTBEGIN(readability-identifier-naming)
  StringSwitch &Case(llvm::StringRef Name, T Value) {
    return when(Text == Name, Value);
  }
  StringSwitch &Cases(List Names, T Value) {
    return when(std::ranges::count(Names, Text) != 0, Value);
  }
  StringSwitch &CaseLower(llvm::StringRef Name, T Value) {
    return when(Text.equals_insensitive(Name), Value);
  }
  StringSwitch &CasesLower(List Names, T Value) {
    for (llvm::StringRef Name : Names)
      CaseLower(Name, Value);
    return *this;
  }
  StringSwitch &StartsWith(llvm::StringRef Start, T Value) {
    return when(Text.starts_with(Start), Value);
  }
  T Default(T Value) { return Found ? *Found : Value; }
  // NOLINTEND(readability-identifier-naming)

private:
  StringSwitch &when(bool Matches, const T &Value) {
    if (Matches && !Found)
      Found.emplace(Value);
    return *this;
  }

  llvm::StringRef Text;
  std::optional<T> Found;
};

int64_t annotationOf(const auto &Function, llvm::StringRef Key) {
  using llvm::mdconst::dyn_extract_or_null;
  if (auto *Notes = Function.getParent()->getNamedMetadata("nvvm.annotations"))
    for (const llvm::MDNode *Note : Notes->operands())
      if (dyn_extract_or_null<llvm::Constant>(Note->getOperand(0)) ==
              &Function &&
          Note->getOperand(1).equalsStr(Key))
        return llvm::mdconst::extract<llvm::ConstantInt>(Note->getOperand(2))
            ->getSExtValue();
  return 0;
}

bool isPtxKernel(const auto &Function) {
  return annotationOf(Function, "kernel") != 0;
}

int64_t ptxLaunchBoundOf(const auto &Kernel) {
  return annotationOf(Kernel, "maxntidx");
}

int64_t ptxDirectiveOf(const auto &Kernel, const std::string &Name) {
  return annotationOf(Kernel, Name);
}

template <typename Options> Options *newDiagnosticOptions() {
  return new Options;
}

void upgradeNvvmIntrinsics(auto &Module) {
  using namespace llvm;
  for (Function &F : Module)
    if (F.getName().starts_with("llvm.nvvm.ldg.global."))
      for (User *Use : make_early_inc_range(F.users())) {
        auto *Call = cast<CallInst>(Use);
        IRBuilder<> B(Call);
        LoadInst *Load = B.CreateAlignedLoad(
            Call->getType(),
            B.CreateAddrSpaceCast(Call->getArgOperand(0), B.getPtrTy(1)),
            cast<ConstantInt>(Call->getArgOperand(1))->getAlignValue());
        Load->setMetadata(LLVMContext::MD_invariant_load,
                          MDNode::get(B.getContext(), {}));
        Call->replaceAllUsesWith(Load);
        Call->eraseFromParent();
      }
}

} // namespace roofline

namespace llvm::json {
inline bool fromJSON(const Value &V, unsigned &Into, Path At) {
  int64_t Wide = 0;
  bool IsRead = fromJSON(V, Wide, At);
  Into = Wide;
  return IsRead;
}
} // namespace llvm::json

#endif

namespace roofline {

template <typename Map, typename Value>
Value lookupOr(const Map &In, const typename Map::key_type &Key,
               const Value &Otherwise) {
  auto Found = In.find(Key);
  return Found == In.end() ? Otherwise : Found->second;
}

} // namespace roofline

#endif
