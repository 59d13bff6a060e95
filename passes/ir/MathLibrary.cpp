#include "passes/ir/MathLibrary.h"

#include "support/LlvmVersions.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <cmath>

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
  if (Name == "mulhi" || Name == "umulhi") {
    auto Wide = [&](Value *V) {
      return B.CreateIntCast(V, B.getInt64Ty(), Name == "mulhi");
    };
    Value *Product = B.CreateMul(Wide(X), Wide(Call.getArgOperand(1)));
    return B.CreateTrunc(B.CreateLShr(Product, 32), X->getType());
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

void describeLibdevice(Module &M) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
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

std::string mathFunctionName(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || !Call.doesNotAccessMemory())
    return "";
  StringRef Name = Callee->getName();
  if (Name.consume_front(Libdevice))
    return Name.split('.').first.str();
  if (!Name.consume_front("llvm.") || Name.starts_with("nvvm.") ||
      Call.arg_empty() || !Call.getArgOperand(0)->getType()->isFPOrFPVectorTy())
    return "";
  bool IsDouble =
      Call.getArgOperand(0)->getType()->getScalarType()->isDoubleTy();
  return (Name.split('.').first + (IsDouble ? "" : "f")).str();
}

namespace {
struct MachineCost {
  struct Build {
    int64_t Fp32, Fp64, Arithmetic, Overhead, Special;
  };
  Build Precise, Fast;
};
} // namespace

static const StringMap<MachineCost> &machineCosts() {
  static const StringMap<MachineCost> Table{
#define MATH_COST(Name, A, B, C, D, E, ...)                                    \
  {Name, {{A, B, C, D, E}, {__VA_ARGS__}}},
#include "passes/MathCosts.def"
#undef MATH_COST
  };
  return Table;
}

/// The cost of the functions that are a single add, multiply or fused pair.
static int64_t instructionFlops(StringRef Name) {
  StringRef Stem = Name.split('_').first;
  if (is_contained({"fma", "fmaf", "fmuladd", "fmuladdf"}, Stem))
    return 2;
  return is_contained({"fadd", "fsub", "fmul", "dadd", "dsub", "dmul"}, Stem)
             ? 1
             : 0;
}

void addMathCost(StringRef Name, Precision Of, bool Fast, int64_t Lanes,
                 BlockWork &Into) {
  auto Row = machineCosts().find(Name);
  if (Row == machineCosts().end()) {
    Into.Flops[Of] += Lanes * instructionFlops(Name);
    Into.MachineFlops[Of] += Lanes * instructionFlops(Name);
    return;
  }
  const MachineCost::Build &Cost =
      Fast ? Row->second.Fast : Row->second.Precise;
  Into.Flops[Of] += Lanes * (Name.contains("sincos") ? 2 : 1);
  Into.MachineFlops[Fp32] += Lanes * Cost.Fp32;
  Into.MachineFlops[Fp64] += Lanes * Cost.Fp64;
  Into.MathArithmetic += Lanes * Cost.Arithmetic;
  Into.MathOverhead += Lanes * Cost.Overhead;
  Into.SpecialFunctions += Lanes * Cost.Special;
}

Constant *foldLibdevice(const CallBase &Call, ArrayRef<Constant *> Arguments,
                        bool &Approximate) {
  SmallVector<double, 2> X;
  for (Constant *Argument : Arguments)
    if (auto *Real = dyn_cast<ConstantFP>(Argument))
      X.push_back(Real->getValueAPF().convertToDouble());
  if (X.empty() || X.size() != Arguments.size() ||
      !Call.getType()->isFloatingPointTy())
    return nullptr;
  std::string Spelled = mathFunctionName(Call);
  StringRef Name = Spelled;
  if (Call.getType()->isFloatTy())
    Name.consume_back("f");
  auto Result = StringSwitch<std::optional<double>>(Name)
                    .Case("floor", std::floor(X[0]))
                    .Case("ceil", std::ceil(X[0]))
                    .Case("trunc", std::trunc(X[0]))
                    .Case("round", std::round(X[0]))
                    .Cases({"rint", "nearbyint"}, std::rint(X[0]))
                    .Case("fabs", std::fabs(X[0]))
                    .Case("sqrt", std::sqrt(X[0]))
                    .Case("fmin", std::fmin(X[0], X.back()))
                    .Case("fmax", std::fmax(X[0], X.back()))
                    .Default(std::nullopt);
  if (!Result) {
    Name.consume_front("fast_");
    Result = StringSwitch<std::optional<double>>(Name)
                 .Case("log2", std::log2(X[0]))
                 .Case("log", std::log(X[0]))
                 .Case("exp2", std::exp2(X[0]))
                 .Case("pow", std::pow(X[0], X.back()))
                 .Default(std::nullopt);
    Approximate |= Result.has_value();
  }
  return Result ? ConstantFP::get(Call.getType(), *Result) : nullptr;
}

} // namespace roofline
