#ifndef ROOFLINE_TOOLS_ANALYZE_TEXTVIEW_H
#define ROOFLINE_TOOLS_ANALYZE_TEXTVIEW_H

#include "model/report/MultiGpuReport.h"
#include "tools/Table.h"

namespace roofline {

/// A table with a row for each launch, then what each row rests on.
void printReport(const GpuKernels<KernelReport> &R, bool Explains,
                 llvm::raw_ostream &Out);

/// All findings but that a kernel is memory-bound, which a table has said.
/// Of several GPUs, the first that has a finding gives its figures.
void printFindings(const StaticReport &R, llvm::raw_ostream &Out);

/// "gemm", "gemm (decode)" or "gemm #2".
std::string launchLabel(const KernelReport &Kernel, const LaunchReport &Launch);

/// The parts of it that other views share.
Row summaryHeader();
Row summaryOf(const KernelReport &Kernel, const LaunchReport &Launch);
std::vector<Row> detailsOf(const KernelInfo &Kernel,
                           const LaunchReport &Launch);

} // namespace roofline

#endif
