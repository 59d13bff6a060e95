#ifndef ROOFLINE_PASSES_COUNT_COUNT_H
#define ROOFLINE_PASSES_COUNT_COUNT_H

#include "passes/Analysis.h"
#include "passes/Budgets.h"

namespace roofline {

/// count(), with its steps also drawn from \p Allowance if there is one.
Counts countWithin(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
                   Scenario Data, Budget *Allowance);

} // namespace roofline

#endif
