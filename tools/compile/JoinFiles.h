#ifndef ROOFLINE_TOOLS_COMPILE_JOINFILES_H
#define ROOFLINE_TOOLS_COMPILE_JOINFILES_H

#include "model/report/Report.h"
#include "tools/compile/Compilation.h"

namespace roofline {

/// Joins the reports of \p Jobs for one GPU. A kernel in a header that several
/// files include is listed once.
Report joinFiles(llvm::MutableArrayRef<Report> Parts,
                 llvm::ArrayRef<Compilation> Jobs);

/// An argument from the command line need only suit the kernels of one file.
/// Unless the parts are the whole project, that may be another.
void dropStrayArguments(llvm::MutableArrayRef<Report> Parts, bool IsWhole);

} // namespace roofline

#endif
