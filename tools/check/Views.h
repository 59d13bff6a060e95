#ifndef ROOFLINE_TOOLS_CHECK_VIEWS_H
#define ROOFLINE_TOOLS_CHECK_VIEWS_H

#include "model/gate/GateReport.h"
#include "tools/Table.h"

namespace roofline {

// The report's paths must be from the current folder.
void printGate(const GateReport &Whole, llvm::StringRef Format,
               llvm::ArrayRef<std::string> GpuFiles);
void printGateText(const GateReport &Whole, llvm::raw_ostream &Out);
void printGateMarkdown(const GateReport &Whole, llvm::raw_ostream &Out);
void printGateAnnotations(const GateReport &Whole, llvm::raw_ostream &Out);
void printGateSarif(const GateReport &Whole, llvm::raw_ostream &Out);

/// "passed: 14 kernels in 3 files on H100-SXM; 13 judged (2 at guessed sizes),
/// 1 unknown, 0 skipped".
std::string gateSummary(const GateReport &Whole);
/// Those of the kernels that fail come first.
std::vector<const Change *> changesInOrder(const GateReport &Whole);
/// Their table, with its header; empty if nothing
/// has changed.
std::vector<Row> changeRows(const GateReport &Whole);
/// The worst first, without those that the baseline accepts.
std::vector<const GateIssue *> newIssues(const GateReport &Whole);

} // namespace roofline

#endif
