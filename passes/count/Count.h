#ifndef ROOFLINE_PASSES_COUNT_COUNT_H
#define ROOFLINE_PASSES_COUNT_COUNT_H

#include "passes/Analysis.h"
#include "passes/lattice/Budget.h"

namespace roofline {

// Each is a few tenths of a second at most; ordinary kernels need a hundredth.
inline constexpr int64_t TraceSteps = 300000, CountSteps = 600000;

/// count(), with its steps also drawn from \p Allowance if there is one.
Counts countWithin(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
                   Scenario Data, Budget *Allowance);

} // namespace roofline

#endif
