#ifndef ROOFLINE_TOOLS_PREDICT_PRELOADS_H
#define ROOFLINE_TOOLS_PREDICT_PRELOADS_H

#include "tools/compile/Toolchain.h"
#include "tools/predict/Binaries.h"

namespace roofline {

/// The libraries to load ahead of a program's own, which are made in \p Folder:
/// the stand-in, and those that name the calls which it does not take.
llvm::Expected<std::vector<std::string>> preloadsFor(const CudaImports &Imports,
                                                     const std::string &Folder,
                                                     const Toolchain &Tools);

} // namespace roofline

#endif
