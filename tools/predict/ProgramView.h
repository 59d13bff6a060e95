#ifndef ROOFLINE_TOOLS_PREDICT_PROGRAMVIEW_H
#define ROOFLINE_TOOLS_PREDICT_PROGRAMVIEW_H

#include "model/report/MultiGpuReport.h"
#include "tools/Table.h"

namespace roofline {

/// Where the time goes on the first GPU, and its findings. Several GPUs are
/// first shown side by side. Each must have a Program.
void printPrograms(const StaticReport &R, llvm::raw_ostream &Out);

/// The parts of it that the page shares. \p Kernels are those of \p Whole.
std::vector<Row> programRows(const Program &Whole,
                             llvm::ArrayRef<KernelReport> Kernels,
                             size_t MostRows = SIZE_MAX);
std::string describeFusion(const Fusion &Pair);
std::string describeCopy(const NeedlessCopy &Copy);
std::vector<std::string> programRemarks(const Program &Whole);
std::vector<Row> programsSideBySide(const StaticReport &R);

} // namespace roofline

#endif
