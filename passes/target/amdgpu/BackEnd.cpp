#include "passes/target/amdgpu/BackEnd.h"

#include "passes/target/BackEnd.h"
#include "passes/target/amdgpu/Amdgpu.h"

#include "llvm-c/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include <cmath>

using namespace llvm;

namespace roofline {

/// The device libraries are not linked, and a call would cost all the registers
/// of the calling convention. An opaque move keeps its operands alive instead.
static void replaceLibraryCalls(Function &Kernel) {
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || !Callee->isDeclaration() || Callee->isIntrinsic())
      continue;
    bool IsUniform = Callee->getName().starts_with("__workgroup.");
    SmallVector<Value *> Inputs;
    SmallVector<Type *> Types;
    std::string Constraints = Call->getType()->isVoidTy() ? ""
                              : IsUniform                 ? "=s"
                                                          : "=v";
    for (Value *Each : Call->args())
      if (!isa<Constant>(Each)) {
        Inputs.push_back(Each);
        Types.push_back(Each->getType());
        Constraints += Constraints.empty() ? "v" : ",v";
      }
    Call->replaceAllUsesWith(IRBuilder<>(Call).CreateCall(
        InlineAsm::get(FunctionType::get(Call->getType(), Types, false), "",
                       Constraints, false),
        Inputs));
    Call->eraseFromParent();
  }
}

/// The share of the fp32 FLOPs in \p Assembly that packed and matrix
/// instructions do. The deepest loops decide.
static double packedShareOf(StringRef Assembly) {
  constexpr double UsualTrips = 32, LeastMatrixPairs = 4;
  static const Regex Single("^v_(fma|fmac|fmaak|fmamk|mul|add|sub|subrev)_f32"),
      Pair("^v_pk_(fma|mul|add)_f32"),
      Matrix("^v_mfma_f32_[0-9x]+(_[0-9]+b_|_)?f32");
  double Weight = 1, Packed = 0, Unpacked = 0;
  for (StringRef Line : split(Assembly, '\n')) {
    Line = Line.ltrim();
    if (Line.starts_with(".LBB") || Line.starts_with("; %bb."))
      Weight = 1;
    if (int Depth = 0; !Line.contains("Child Loop") &&
                       to_integer(Line.split("Depth=").second, Depth))
      Weight = std::pow(UsualTrips, Depth);
    if (!Line.starts_with("v_"))
      continue;
    Unpacked += Single.match(Line) ? Weight : 0;
    Packed += 2 * Weight *
              (Pair.match(Line)     ? 1
               : Matrix.match(Line) ? LeastMatrixPairs
                                    : 0);
  }
  return Packed > 0 ? Packed / (Packed + Unpacked) : 0;
}

std::optional<Resources> compileForAmdgpu(Function &Kernel) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  LLVMTargetMachineRef Machine =
      machineFor(Kernel, "amdgcn", "amdgcn-amd-amdhsa");
  LLVMSetTargetMachineAsmVerbosity(Machine, true);
  Module &Code = *Kernel.getParent();
  if (!isolateKernel(Kernel, Machine))
    return std::nullopt;
  for (Function &F : Code)
    if (&F != &Kernel && !F.isDeclaration()) {
      F.removeFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::AlwaysInline);
    }
  if (!runPipeline(Code, "always-inline,function(sroa,instsimplify)", Machine))
    return std::nullopt;
  Target::of(Code).defineIndexVariables(Kernel);
  replaceLibraryCalls(Kernel);
  std::optional<std::string> Text = assemblyOf(Kernel, Machine);
  StringRef Summary =
      Text ? StringRef(*Text).split("; Kernel info:").second : "";
  auto Figure = [&](StringRef Label) {
    int64_t Value = 0;
    return Summary.split(Label).second.ltrim().consumeInteger(10, Value)
               ? 0
               : Value;
  };
  int64_t Registers = Figure("; NumVGPRsForWavesPerEU:"),
          Scratch = Figure("; ScratchSize:");
  if (!Text || Registers == 0)
    return std::nullopt;
  return Resources{.Registers = Registers,
                   .SharedBytes = Figure("; LDSByteSize:"),
                   .SpillBytes =
                       Figure(".vgpr_spill_count:") * int64_t{sizeof(uint32_t)},
                   .IsEstimate = false,
                   .IsStackless = Scratch == 0,
                   .IsFromLlvm = true,
                   .PackedFp32 = packedShareOf(*Text)};
}

} // namespace roofline
