#ifndef ROOFLINE_TOOLS_ACCEPT_COMMENT_H
#define ROOFLINE_TOOLS_ACCEPT_COMMENT_H

#include "model/report/Report.h"

namespace roofline {

inline constexpr llvm::StringRef ExpectMemory = "expect=memory";

/// Gives a line of a file, from 0, without its ending.
using LineOf = llvm::function_ref<llvm::StringRef(size_t)>;

/// The edit that writes `// roofline: Text` where it applies to the kernel or
/// the lambda at \p Kernel.
Fix commentAbove(const Location &Kernel, llvm::StringRef Text, LineOf Line,
                 llvm::StringRef LineEnding);

} // namespace roofline

#endif
