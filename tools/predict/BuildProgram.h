#ifndef ROOFLINE_TOOLS_PREDICT_BUILDPROGRAM_H
#define ROOFLINE_TOOLS_PREDICT_BUILDPROGRAM_H

#include "specs/Gpu.h"
#include "tools/compile/Toolchain.h"

namespace roofline {

/// The flags that decide what \p Files mean when `predict` builds them: the
/// user's, after those that most programs need.
std::vector<std::string> nvccFlagsFor(llvm::ArrayRef<std::string> Files,
                                      llvm::ArrayRef<std::string> Given,
                                      const Gpu &On, const Toolchain &Tools);

/// Builds the program \p Output with nvcc, whose messages go to standard error.
llvm::Error buildProgram(llvm::ArrayRef<std::string> Files,
                         llvm::ArrayRef<std::string> Flags,
                         const std::string &Output, const Toolchain &Tools);

} // namespace roofline

#endif
