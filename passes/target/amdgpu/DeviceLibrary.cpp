// Stands in for ROCm's device libraries, ocml and ockl, and undoes what its
// calling convention does to a kernel's parameters.

#include "passes/target/amdgpu/Amdgpu.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;

namespace roofline {

/// "expf" for __ocml_exp_f32, and "fast_expf" for its native form.
static std::string mathNameOfOcml(StringRef Name) {
  if (!Name.consume_front("__ocml_"))
    return "";
  auto [Stem, Type] = Name.rsplit('_');
  std::string Prefix =
      Stem.consume_front("native_") && Stem != "sqrt" && Stem != "rsqrt"
          ? "fast_"
          : "";
  if (Stem.contains('_') || (Type != "f32" && Type != "f64"))
    return "";
  return Prefix + (Stem == "pown" ? "powi" : Stem).str() +
         (Type == "f32" ? "f" : "");
}

const MathCost *ocmlCostOf(StringRef Name, bool Fast) {
  static const StringMap<MathCosts> Table{
#define MATH_COST(Name, A, B, C, D, E, ...)                                    \
  {Name, {{A, B, C, D, E}, {__VA_ARGS__}}},
#include "passes/target/amdgpu/MathCosts.def"
#undef MATH_COST
  };
  auto Row = Table.find(Name);
  return Row == Table.end() ? nullptr
         : Fast             ? &Row->second.Fast
                            : &Row->second.Precise;
}

const MathCost *AmdgpuTarget::mathCostOf(StringRef Name, bool Fast) const {
  const MathCost *Own = ocmlCostOf(Name, Fast);
  return Own ? Own : Math.mathCostOf(Name, Fast);
}

static void takeParametersByValue(Function &Kernel) {
  for (Argument &Parameter : Kernel.args()) {
    if (Type *Struct = Parameter.getParamByRefType()) {
      Parameter.removeAttr(Attribute::ByRef);
      Parameter.addAttr(
          Attribute::getWithByValType(Kernel.getContext(), Struct));
    }
    std::string Name = Parameter.getName().split(".coerce").first.str();
    // The local copy has taken its name.
    if (Value *Copy =
            Name.empty() ? nullptr : Kernel.getValueSymbolTable()->lookup(Name))
      Copy->setName(Name + ".addr");
    Parameter.setName(Name);
  }
}

void AmdgpuTarget::prepare(Module &Code) const {
  for (Function &F : make_early_inc_range(Code)) {
    if (isKernel(F) && !F.isDeclaration())
      takeParametersByValue(F);
    if (std::string Name = mathNameOfOcml(F.getName());
        !Name.empty() && F.isDeclaration()) {
      F.replaceAllUsesWith(
          Code.getOrInsertFunction("__nv_" + Name, F.getFunctionType())
              .getCallee());
      F.eraseFromParent();
    }
  }
  Math.prepare(Code);
}

/// What \p Call gives, if it asks where a thread is in its launch.
static Value *placeInLaunch(const Target &Arch, CallBase &Call) {
  using namespace PatternMatch;
  using enum SpecialRegister::Kind;
  IRBuilder<> B(&Call);
  StringRef Name = Call.getCalledOperand()->getName(),
            Own = amdgcnOperationOf(Call);
  if (Own == "wavefrontsize")
    return B.getInt32(CdnaSizes.WarpSize);
  // Counting the bits below a lane in a mask of ones gives its number.
  const auto *Low =
      Own == "mbcnt.hi" ? dyn_cast<CallBase>(Call.getArgOperand(1)) : nullptr;
  if (Name == "__ockl_lane_u32" ||
      (Low && amdgcnOperationOf(*Low) == "mbcnt.lo" &&
       match(Call.getArgOperand(0), m_AllOnes()) &&
       match(Low->getArgOperand(0), m_AllOnes()) &&
       match(Low->getArgOperand(1), m_Zero())))
    return Arch.readRegister(B, {Lane});
  uint64_t Axis = 0;
  if (!Name.consume_front("__ockl_get_") || Call.arg_size() != 1 ||
      !match(Call.getArgOperand(0), m_ConstantInt(Axis)) || Axis > 2)
    return nullptr;
  auto Read = [&](SpecialRegister::Kind Which) {
    return B.CreateZExt(
        Arch.readRegister(B, {Which, static_cast<unsigned>(Axis)}),
        Call.getType());
  };
  if (Name == "global_size")
    return B.CreateMul(Read(GridSize), Read(BlockSize));
  for (auto [Asked, Which] : {std::pair{"local_id", ThreadIndex},
                              {"group_id", BlockIndex},
                              {"local_size", BlockSize},
                              {"num_groups", GridSize}})
    if (Name == Asked)
      return Read(Which);
  return nullptr;
}

void AmdgpuTarget::defineIndexVariables(Function &Kernel) const {
  using namespace PatternMatch;
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    Value *New = nullptr;
    if (auto *Call = dyn_cast<CallBase>(&I))
      New = placeInLaunch(*this, *Call);
    // A pointer is passed as a global one, and read back as a generic one.
    else if (Value *Global = nullptr;
             match(&I, m_IntToPtr(m_PtrToInt(m_Value(Global)))) &&
             isa<Argument>(Global))
      New = IRBuilder<>(&I).CreateAddrSpaceCast(Global, I.getType());
    if (New) {
      I.replaceAllUsesWith(New);
      I.eraseFromParent();
    }
  }
}

} // namespace roofline
