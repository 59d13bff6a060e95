#ifndef ROOFLINE_TOOLS_CHECK_BASELINEUPDATE_H
#define ROOFLINE_TOOLS_CHECK_BASELINEUPDATE_H

#include "model/gate/GateReport.h"
#include "tools/check/Project.h"

namespace roofline {

/// Writes what \p Whole saw into the baseline as it is now, so that runs at the
/// same time leave what they would in turn.
llvm::Error updateBaseline(const Survey &Whole, const Project &In);

} // namespace roofline

#endif
