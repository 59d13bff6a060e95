#include "passes/target/BackEnd.h"

#include "passes/Budgets.h"
#include "passes/target/Target.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace roofline {

bool runPipeline(Module &Code, const char *Pipeline,
                 LLVMTargetMachineRef Machine) {
  return !errorToBool(unwrap(LLVMRunPasses(wrap(&Code), Pipeline, Machine,
                                           LLVMCreatePassBuilderOptions())));
}

void hideAllBut(Function &Kernel) {
  for (GlobalObject &Each : Kernel.getParent()->global_objects()) {
    Each.setComdat(nullptr);
    auto *F = dyn_cast<Function>(&Each);
    if (!F || F == &Kernel || F->isDeclaration())
      continue;
    F->setLinkage(GlobalValue::InternalLinkage);
    F->removeFnAttr(Attribute::OptimizeNone);
  }
  Kernel.setLinkage(GlobalValue::ExternalLinkage);
  Kernel.removeFnAttr(Attribute::OptimizeNone);
}

static bool isTooLargeToAssemble(Function &Kernel) {
  // Whether intrinsic or assembly, a matrix operation returns a fragment.
  auto IsMatrixOperation = [](const Instruction &I) {
    return isa<CallBase>(I) && I.getType()->isStructTy();
  };
  size_t MatrixOperations = count_if(instructions(Kernel), IsMatrixOperation);
  return Kernel.getParent()->getInstructionCount() >
             budget::OptimizedInstructions ||
         MatrixOperations > budget::AssembledMatrixOperations;
}

LLVMTargetMachineRef machineFor(const Function &Kernel, const char *Name,
                                const char *Triple) {
  auto AttributeOf = [&](StringRef Key) {
    return Kernel.getFnAttribute(Key).getValueAsString().str();
  };
  return LLVMCreateTargetMachine(
      LLVMGetTargetFromName(Name), Triple, AttributeOf("target-cpu").c_str(),
      AttributeOf("target-features").c_str(), LLVMCodeGenLevelDefault,
      LLVMRelocDefault, LLVMCodeModelDefault);
}

Function &copyWithCallees(const Function &Kernel) {
  SetVector<const Constant *> Reached;
  Reached.insert(&Kernel);
  auto AddOperands = [&](const User &Of) {
    for (const Value *Each : Of.operand_values())
      if (const auto *Next = dyn_cast_or_null<Constant>(Each);
          Next && !isa<ConstantData>(Next))
        Reached.insert(Next);
  };
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    AddOperands(*Reached[Next]);
    if (const auto *F = dyn_cast<Function>(Reached[Next]))
      for_each(instructions(F), AddOperands);
  }
  ValueToValueMapTy Copies;
  Module &Copy =
      *CloneModule(*Kernel.getParent(), Copies, [&](const GlobalValue *Each) {
         return Reached.contains(Each);
       }).release();
  return *Copy.getFunction(Kernel.getName());
}

bool isolateKernel(Function &Kernel, LLVMTargetMachineRef Machine) {
  Module &Code = *Kernel.getParent();
  for (const char *Name :
       {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable *List = Code.getNamedGlobal(Name))
      List->eraseFromParent();
  for (GlobalVariable &Variable : Code.globals())
    if (Variable.hasInitializer() &&
        Target::of(Code).memoryOf(Variable) != Memory::Shared &&
        !Variable.isConstant())
      Variable.setLinkage(GlobalValue::ExternalLinkage);
  hideAllBut(Kernel);
  return runPipeline(Code, "globaldce", Machine);
}

std::optional<std::string> assemblyOf(Function &Kernel,
                                      LLVMTargetMachineRef Machine) {
  Module &Code = *Kernel.getParent();
  char *Problem = nullptr;
  LLVMMemoryBufferRef Text = nullptr;
  if (!runPipeline(Code, "default<O3>", Machine) ||
      isTooLargeToAssemble(Kernel) ||
      LLVMTargetMachineEmitToMemoryBuffer(
          Machine, wrap(&Code), LLVMAssemblyFile, &Problem, &Text) != 0)
    return std::nullopt;
  return unwrap(Text)->getBuffer().str();
}

} // namespace roofline
