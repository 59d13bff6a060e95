#ifndef ROOFLINE_TOOLS_REPORT_TIMESVIEW_H
#define ROOFLINE_TOOLS_REPORT_TIMESVIEW_H

#include "model/measured/MeasuredReport.h"
#include "tools/Table.h"

namespace roofline {

/// For each GPU: a row for each kernel, then the next step for each.
void printTimes(const MeasuredReport &R, llvm::raw_ostream &Out);

/// The parts of it that other views share. All kernels of a GPU have one
/// header.
Row timesHeader(const MeasuredKernel &Kernel);
Row timesOf(const MeasuredKernel &Kernel);
std::string describeCalls(const MeasuredLaunch &Launch);
std::string describeShare(const MeasuredLaunch &Launch);

} // namespace roofline

#endif
