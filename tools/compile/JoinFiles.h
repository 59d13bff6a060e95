#ifndef ROOFLINE_TOOLS_COMPILE_JOINFILES_H
#define ROOFLINE_TOOLS_COMPILE_JOINFILES_H

#include "model/report/Report.h"
#include "tools/compile/Compilation.h"

namespace roofline {

/// Joins the reports of \p Jobs for one GPU. A kernel in a header that several
/// files include is listed once.
Report joinFiles(llvm::MutableArrayRef<Report> Parts,
                 llvm::ArrayRef<Compilation> Jobs);

} // namespace roofline

#endif
