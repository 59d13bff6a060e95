#ifndef ROOFLINE_PASSES_TARGET_NVPTX_PTXAS_H
#define ROOFLINE_PASSES_TARGET_NVPTX_PTXAS_H

#include "model/time/Occupancy.h"

namespace llvm {
class Function;
} // namespace llvm

namespace roofline {

std::string ptxasIn(const std::string &Toolkit);

/// Compiles \p Kernel to PTX with LLVM, and has the toolkit's ptxas assemble
/// that for \p Arch. Nothing if either fails. It spoils the kernel's module and
/// sets LLVM's options, so it needs a process of its own.
std::optional<Resources> assemble(llvm::Function &Kernel, llvm::StringRef Arch,
                                  const std::string &Toolkit);

/// From what `ptxas -v` says of one kernel.
std::optional<Resources> readPtxasLog(llvm::StringRef Log);

} // namespace roofline

#endif
