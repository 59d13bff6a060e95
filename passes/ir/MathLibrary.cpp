#include "passes/ir/MathLibrary.h"

#include "support/LlvmVersions.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

#include <cmath>

using namespace llvm;

namespace roofline {

std::string mathFunctionName(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || !Call.doesNotAccessMemory())
    return "";
  const Target &Arch = Target::of(Call);
  if (StringRef InLibrary = Arch.mathNameOf(*Callee); !InLibrary.empty())
    return InLibrary.str();
  StringRef Name = Callee->getName();
  if (!Name.consume_front("llvm.") || Arch.isOwnIntrinsic(*Callee) ||
      Call.arg_empty() || !Call.getArgOperand(0)->getType()->isFPOrFPVectorTy())
    return "";
  bool IsDouble =
      Call.getArgOperand(0)->getType()->getScalarType()->isDoubleTy();
  return (Name.split('.').first + (IsDouble ? "" : "f")).str();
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

void addMathCost(const Target &Arch, StringRef Name, Precision Of, bool Fast,
                 int64_t Lanes, BlockWork &Into, bool BesideSine) {
  const MathCost *Cost = Arch.mathCostOf(Name, Fast);
  if (!Cost) {
    Into.Flops[Of] += Lanes * instructionFlops(Name);
    Into.MachineFlops[Of] += Lanes * instructionFlops(Name);
    return;
  }

  Into.Flops[Of] += Lanes * (Name.contains("sincos") ? 2 : 1);
  auto Add = [&](const MathCost &Part, int64_t Times) {
    Into.MachineFlops[Fp32] += Times * Part.Fp32Flops;
    Into.MachineFlops[Fp64] += Times * Part.Fp64Flops;
    Into.MathArithmetic += Times * Part.Arithmetic;
    Into.MathOverhead += Times * Part.Overhead;
    Into.SpecialFunctions += Times * Part.SpecialFunctions;
  };
  const MathCost *Both =
      BesideSine ? Arch.mathCostOf("sincosf", Fast) : nullptr;
  if (!Both || Both->Arithmetic > 2 * Cost->Arithmetic)
    return Add(*Cost, Lanes);
  Add(*Both, Lanes);
  Add(*Arch.mathCostOf("sinf", Fast), -Lanes);
}

Constant *foldMathCall(const CallBase &Call, ArrayRef<Constant *> Arguments,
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
