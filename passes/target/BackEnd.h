#ifndef ROOFLINE_PASSES_TARGET_BACKEND_H
#define ROOFLINE_PASSES_TARGET_BACKEND_H

// What the targets share in having LLVM compile one kernel.

#include "llvm-c/TargetMachine.h"
#include "llvm/IR/Module.h"

namespace roofline {

/// For the kernel's own processor and features.
LLVMTargetMachineRef machineFor(const llvm::Function &Kernel, const char *Name,
                                const char *Triple);
bool runPipeline(llvm::Module &Code, const char *Pipeline,
                 LLVMTargetMachineRef Machine);
void hideAllBut(llvm::Function &Kernel);
/// Takes out of its module all that it does not use.
bool isolateKernel(llvm::Function &Kernel, LLVMTargetMachineRef Machine);
/// Optimises it first. Nothing if that fails, or leaves it too large.
std::optional<std::string> assemblyOf(llvm::Function &Kernel,
                                      LLVMTargetMachineRef Machine);

/// In a new module, which is never freed. That is quicker than deleting the
/// rest of a large one.
llvm::Function &copyWithCallees(const llvm::Function &Kernel);

} // namespace roofline

#endif
