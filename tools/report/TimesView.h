#ifndef ROOFLINE_TOOLS_REPORT_TIMESVIEW_H
#define ROOFLINE_TOOLS_REPORT_TIMESVIEW_H

#include "model/Report.h"

namespace roofline {

/// For each GPU: a row for each kernel, then the next step for each.
void printTimes(const Report &R, llvm::raw_ostream &Out);

} // namespace roofline

#endif
