#ifndef ROOFLINE_TOOLS_CLANGD_CLANGD_H
#define ROOFLINE_TOOLS_CLANGD_CLANGD_H

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace roofline {

/// Runs the user's clangd with \p Flags, between it and the editor on standard
/// input and output.
int runClangd(llvm::ArrayRef<std::string> Flags);

} // namespace roofline

#endif
