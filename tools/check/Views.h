#ifndef ROOFLINE_TOOLS_CHECK_VIEWS_H
#define ROOFLINE_TOOLS_CHECK_VIEWS_H

#include "model/report/Report.h"
#include "tools/Table.h"

namespace roofline {

// Each takes a report with a Gate, whose paths are from the current folder.
void printGate(const Report &Whole, llvm::StringRef Format,
               llvm::ArrayRef<std::string> GpuFiles);
void printGateText(const Report &Whole, llvm::raw_ostream &Out);
void printGateMarkdown(const Report &Whole, llvm::raw_ostream &Out);
void printGateAnnotations(const Report &Whole, llvm::raw_ostream &Out);
void printGateSarif(const Report &Whole, llvm::raw_ostream &Out);

/// "failed: 2 failures in 14 kernels of 3 files on H100-SXM".
std::string gateSummary(const Report &Whole);
/// The before-and-after table with its header, failures first; empty if nothing
/// has changed.
std::vector<Row> changeRows(const Report &Whole);
/// The worst first, without those that the baseline accepts.
std::vector<const Issue *> newIssues(const Report &Whole);

} // namespace roofline

#endif
