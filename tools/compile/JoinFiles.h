#ifndef ROOFLINE_TOOLS_COMPILE_JOINFILES_H
#define ROOFLINE_TOOLS_COMPILE_JOINFILES_H

#include "tools/compile/Compile.h"

namespace roofline {

/// Joins the reports of \p Jobs for one GPU. A kernel in a header that several
/// files include is listed once.
Report joinFiles(llvm::MutableArrayRef<Report> Parts,
                 llvm::ArrayRef<Compilation> Jobs);

/// Compiles and joins \p Jobs, of which there is at least one.
llvm::Expected<Report> analyzeSources(llvm::ArrayRef<Compilation> Jobs);

} // namespace roofline

#endif
