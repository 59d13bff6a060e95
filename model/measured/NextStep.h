#ifndef ROOFLINE_MODEL_MEASURED_NEXTSTEP_H
#define ROOFLINE_MODEL_MEASURED_NEXTSTEP_H

#include "model/measured/MeasuredReport.h"

namespace roofline {

/// What to do about a launch that has been set against its roof. \p Findings
/// are its kernel's.
std::string nextStep(const MeasuredLaunch &Launch,
                     llvm::ArrayRef<Finding> Findings, const Gpu &On);

} // namespace roofline

#endif
