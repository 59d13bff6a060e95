#include "passes/target/nvptx/NvccSemantics.h"

#include "passes/target/nvptx/Nvptx.h"
#include "support/LlvmVersions.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace roofline {

constexpr StringRef UnfusedAttribute = "roofline-unfused";

bool NvptxTarget::fusesMultiplyAdd(const Function &F) const {
  return !F.hasFnAttribute(UnfusedAttribute);
}

void applyNvccFlags(Module &Code, const NvccFlags &Flags) {
  bool Divides = Flags.PrecDiv.value_or(!Flags.UseFastMath),
       TakesRoots = Flags.PrecSqrt.value_or(!Flags.UseFastMath);
  // It returns nothing, and so cannot be marked.
  if (Function *Both = Code.getFunction("__nv_sincosf");
      Both && Flags.UseFastMath)
    Both->replaceAllUsesWith(
        Code.getOrInsertFunction("__nv_fast_sincosf", Both->getFunctionType())
            .getCallee());
  for (Function &F : Code) {
    if (Flags.Fmad == false)
      F.addFnAttr(UnfusedAttribute);
    if (Flags.MaxRegisters != 0 && isPtxKernel(F))
      F.addFnAttr(RegisterLimitAttribute, std::to_string(Flags.MaxRegisters));
    if (Flags.Restrict && isPtxKernel(F))
      for (Argument &Parameter : F.args())
        if (Parameter.getType()->isPointerTy())
          Parameter.addAttr(Attribute::NoAlias);
    // With none of these, clang's own marks stay.
    if (!Flags.UseFastMath && Divides && TakesRoots)
      continue;
    for (Instruction &I : instructions(F)) {
      if (!isa<FPMathOperator>(I) || !I.getType()->isFloatTy())
        continue;
      if (I.getOpcode() == Instruction::FDiv) {
        I.setHasApproxFunc(!Divides);
      } else if (const auto *Call = dyn_cast<CallInst>(&I)) {
        StringRef Name = Call->getCalledOperand()->getName();
        I.setHasApproxFunc(is_contained({"__nv_sqrtf", "llvm.sqrt.f32"}, Name)
                               ? !TakesRoots
                               : Flags.UseFastMath);
      }
    }
  }
}

// nvcc declares them as variables, where clang's headers have getters.
void NvptxTarget::defineIndexVariables(Function &Kernel) const {
  constexpr std::pair<StringRef, SpecialRegister::Kind> Registers[] = {
      {"threadIdx", SpecialRegister::ThreadIndex},
      {"blockIdx", SpecialRegister::BlockIndex},
      {"blockDim", SpecialRegister::BlockSize},
      {"gridDim", SpecialRegister::GridSize}};
  Module &Code = *Kernel.getParent();
  for (auto [Name, Register] : Registers) {
    GlobalVariable *Variable = Code.getNamedGlobal(Name);
    if (!Variable || !Variable->isDeclaration())
      continue;
    convertUsersOfConstantsToInstructions(Variable, &Kernel, false);
    IRBuilder<> B(&*Kernel.getEntryBlock().begin());
    Value *Copy = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), 3));
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      B.CreateStore(readRegister(B, {Register, Axis}),
                    B.CreateConstInBoundsGEP1_32(B.getInt32Ty(), Copy, Axis));
    for (User *Use : make_early_inc_range(Variable->users()))
      if (auto *Generic = dyn_cast<AddrSpaceCastInst>(Use);
          Generic && Generic->getFunction() == &Kernel) {
        Generic->replaceAllUsesWith(Copy);
        Generic->eraseFromParent();
      }
  }
}

} // namespace roofline
