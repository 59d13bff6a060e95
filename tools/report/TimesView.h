#ifndef ROOFLINE_TOOLS_REPORT_TIMESVIEW_H
#define ROOFLINE_TOOLS_REPORT_TIMESVIEW_H

#include "model/report/Report.h"
#include "tools/Table.h"

namespace roofline {

/// For each GPU: a row for each kernel, then the next step for each.
void printTimes(const Report &R, llvm::raw_ostream &Out);

/// The parts of it that other views share. \p R has a kernel.
Row timesHeader(const Report &R);
Row timesOf(const KernelReport &Kernel);
std::string describeCalls(const LaunchReport &Launch);
std::string describeShare(const LaunchReport &Launch);

} // namespace roofline

#endif
