#ifndef ROOFLINE_ENGINE_RECORDEDLAUNCHES_H
#define ROOFLINE_ENGINE_RECORDEDLAUNCHES_H

#include "passes/Analysis.h"

namespace roofline {

/// Counts a launch that has run. What its record lacks is taken from those of
/// \p Sites that may have made it.
LaunchReport assessRecorded(const Launch &Call, const KernelModel &Model,
                            llvm::ArrayRef<LaunchPlan> Sites, const Gpu &On);

} // namespace roofline

#endif
