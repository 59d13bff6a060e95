#ifndef ROOFLINE_TOOLS_RUN_TRACEFOLDER_H
#define ROOFLINE_TOOLS_RUN_TRACEFOLDER_H

#include "tools/compile/Compilation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace roofline {

/// Makes \p Folder ready for a run, and moves an earlier recording in it to
/// FOLDER.old unless \p Joins. None is ever deleted. A folder that holds
/// anything else is refused.
llvm::Error prepareTraceFolder(const std::string &Folder, bool Joins);

/// Writes what the shim and the report need to know of \p Sources. A file that
/// cannot be analysed only costs its kernels their arguments.
llvm::Error describeSources(const std::string &Folder,
                            llvm::ArrayRef<Compilation> Sources,
                            const CompileOptions &Options);

} // namespace roofline

#endif
