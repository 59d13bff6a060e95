#ifndef ROOFLINE_TOOLS_ANALYZE_COMPARISONVIEW_H
#define ROOFLINE_TOOLS_ANALYZE_COMPARISONVIEW_H

#include "model/report/MultiGpuReport.h"

namespace roofline {

/// A row for each launch and a column for each GPU, then the verdicts that
/// flip.
void printComparison(const StaticReport &R, llvm::raw_ostream &Out);

} // namespace roofline

#endif
