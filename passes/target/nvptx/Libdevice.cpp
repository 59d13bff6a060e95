// NVIDIA's math library.

#include "passes/target/amdgpu/Amdgpu.h"
#include "passes/target/nvptx/NvccSemantics.h"
#include "passes/target/nvptx/Nvptx.h"
#include "support/LlvmVersions.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace roofline {

constexpr StringRef Libdevice = "__nv_";

static Value *asIntegerOperation(StringRef Name, CallInst &Call) {
  IRBuilder<> B(&Call);
  Value *X = Call.getArgOperand(0);
  if (Intrinsic::ID Extreme = StringSwitch<Intrinsic::ID>(Name)
                                  .Cases({"min", "llmin"}, Intrinsic::smin)
                                  .Cases({"max", "llmax"}, Intrinsic::smax)
                                  .Cases({"umin", "ullmin"}, Intrinsic::umin)
                                  .Cases({"umax", "ullmax"}, Intrinsic::umax)
                                  .Default(Intrinsic::not_intrinsic))
    return B.CreateBinaryIntrinsic(Extreme, X, Call.getArgOperand(1));
  if (Name == "abs" || Name == "llabs")
    return B.CreateBinaryIntrinsic(Intrinsic::abs, X, B.getFalse());
  if (Name == "mul24" || Name == "umul24") {
    auto Low24 = [&](Value *V) {
      return B.CreateIntCast(B.CreateTrunc(V, B.getIntNTy(24)), V->getType(),
                             Name == "mul24");
    };
    return B.CreateMul(Low24(X), Low24(Call.getArgOperand(1)));
  }
  if (is_contained({"mulhi", "umulhi", "mul64hi", "umul64hi"}, Name)) {
    unsigned Bits = X->getType()->getIntegerBitWidth();
    auto Wide = [&](Value *V) {
      return B.CreateIntCast(V, B.getIntNTy(2 * Bits), Name.front() != 'u');
    };
    Value *Product = B.CreateMul(Wide(X), Wide(Call.getArgOperand(1)));
    return B.CreateTrunc(B.CreateLShr(Product, Bits), X->getType());
  }
  Name.consume_back("ll");
  Value *Bits = nullptr;
  if (Name == "popc")
    Bits = B.CreateUnaryIntrinsic(Intrinsic::ctpop, X);
  else if (Name == "brev")
    Bits = B.CreateUnaryIntrinsic(Intrinsic::bitreverse, X);
  else if (Name == "clz")
    Bits = B.CreateBinaryIntrinsic(Intrinsic::ctlz, X, B.getFalse());
  else if (Name == "ffs")
    Bits = B.CreateSelect(
        B.CreateIsNull(X), X,
        B.CreateAdd(B.CreateBinaryIntrinsic(Intrinsic::cttz, X, B.getFalse()),
                    ConstantInt::get(X->getType(), 1)));
  return Bits ? B.CreateZExtOrTrunc(Bits, Call.getType()) : nullptr;
}

static void makePure(CallInst &Call) {
  Function &Callee = *Call.getCalledFunction();
  Callee.setNotConvergent();
  Call.setNotConvergent();
  Callee.setDoesNotAccessMemory();
  Callee.setDoesNotThrow();
  Callee.setWillReturn();
}

/// sincos, frexp and the like return results through pointers, which would pin
/// those variables in memory. Returns them in a struct and stores them instead.
static void returnByValue(StringRef Name, CallInst &Call) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Inputs, Outputs;
  for (Value *Argument : Call.args())
    (Argument->getType()->isPointerTy() ? Outputs : Inputs).push_back(Argument);
  Type *Real = Inputs[0]->getType();
  bool GivesInteger = Name.starts_with("frexp") || Name.starts_with("remquo");
  SmallVector<Type *> Results(Outputs.size(),
                              GivesInteger ? B.getInt32Ty() : Real);
  Results.push_back(Real);
  CallInst *Pure = B.CreateCall(
      Call.getModule()->getOrInsertFunction(
          (Libdevice + Name + ".by_value").str(),
          FunctionType::get(StructType::get(B.getContext(), Results), true)),
      Inputs);
  makePure(*Pure);
  for (auto [Index, Pointer] : enumerate(Outputs))
    B.CreateStore(B.CreateExtractValue(Pure, Index), Pointer);
  if (!Call.getType()->isVoidTy())
    Call.replaceAllUsesWith(B.CreateExtractValue(Pure, Outputs.size()));
  Call.eraseFromParent();
}

bool NvptxTarget::hasSlowPath(StringRef Name) const {
  if (is_contained({"exp", "log", "log2", "log10", "rsqrt"}, Name))
    return true;
  Name.consume_back("f");
  return is_contained({"div", "rcp", "sqrt", "sin", "cos", "sincos", "tan",
                       "pow", "atan2", "fmod"},
                      Name);
}

/// Where the library is linked already, as in Triton's IR, it still asks how it
/// is being compiled. These are the answers of LLVM's back end.
static void answerReflections(Module &Code) {
  for (StringRef Asking : {"__nvvm_reflect", "llvm.nvvm.reflect"})
    if (Function *F = Code.getFunction(Asking))
      for (User *U : make_early_inc_range(F->users())) {
        auto *Call = dyn_cast<CallInst>(U);
        StringRef Question;
        if (!Call || Call->arg_size() != 1 || !Call->getType()->isIntegerTy() ||
            !getConstantStringInfo(Call->getArgOperand(0), Question))
          continue;
        const auto *Flag =
            mdconst::dyn_extract_or_null<ConstantInt>(Code.getModuleFlag(
                Question == "__CUDA_FTZ"         ? "nvvm-reflect-ftz"
                : Question == "__CUDA_PREC_SQRT" ? "nvvm-reflect-prec-sqrt"
                                                 : ""));
        // The library only asks whether the GPU is older than this.
        constexpr uint64_t RecentArch = 800;
        Call->replaceAllUsesWith(ConstantInt::get(
            Call->getType(), Question == "__CUDA_ARCH" ? RecentArch
                             : Flag                    ? Flag->getZExtValue()
                                                       : 0));
        Call->eraseFromParent();
      }
}

void NvptxTarget::prepare(Module &Code) const {
  upgradeNvvmIntrinsics(Code);
  answerReflections(Code);
  for (Function &F : Code)
    if (isPorted() && F.hasFnAttribute(WarpSizeAttribute) && !F.empty())
      doubtPort(*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  SmallVector<CallInst *> Calls;
  for (Function &F : Code)
    if (F.isDeclaration() && F.getName().starts_with(Libdevice) &&
        !F.arg_empty())
      for (User *U : F.users())
        if (auto *Call = dyn_cast<CallInst>(U);
            Call && Call->getCalledFunction() == &F)
          Calls.push_back(Call);

  for (CallInst *Call : Calls) {
    StringRef Name =
        Call->getCalledFunction()->getName().drop_front(Libdevice.size());
    if (Value *Plain = asIntegerOperation(Name, *Call)) {
      Call->replaceAllUsesWith(Plain);
      Call->eraseFromParent();
    } else if (Name.starts_with("nan") || none_of(Call->args(), [](Value *V) {
                 return V->getType()->isPointerTy();
               })) {
      makePure(*Call);
    } else if (Call->getArgOperand(0)->getType()->isFloatingPointTy()) {
      returnByValue(Name, *Call);
    }
  }
}

StringRef NvptxTarget::mathNameOf(const Function &F) const {
  StringRef Name = F.getName();
  return Name.consume_front(Libdevice) ? Name.split('.').first : "";
}

const MathCost *NvptxTarget::mathCostOf(StringRef Name, bool Fast) const {
  if (const MathCost *Own = isPorted() ? ocmlCostOf(Name, Fast) : nullptr)
    return Own;
  static const StringMap<MathCosts> Table{
#define MATH_COST(Name, A, B, C, D, E, ...)                                    \
  {Name, {{A, B, C, D, E}, {__VA_ARGS__}}},
#include "passes/target/nvptx/MathCosts.def"
#undef MATH_COST
  };
  auto Row = Table.find(Name);
  if (Row == Table.end())
    return nullptr;
  return Fast ? &Row->second.Fast : &Row->second.Precise;
}

} // namespace roofline
