// Translates LLVM IR into a Program.
#ifndef ROOFLINE_TEST_REFERENCE_DECODER_H
#define ROOFLINE_TEST_REFERENCE_DECODER_H

#include "Memory.h"
#include "Program.h"

#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace roofline::reference {

/// Decodes the kernel and all it calls, allocating their variables in Device.
/// The only change made to the IR is to keep scalar locals in registers, which
/// is for speed and removes nothing that is counted.
llvm::Expected<Program> decode(llvm::Function &Kernel,
                               llvm::ArrayRef<uint64_t> Arguments,
                               Memory &Device);

/// An error that quotes the instruction.
llvm::Error errorAt(const llvm::Instruction &Where, const llvm::Twine &Problem);

} // namespace roofline::reference

#endif
