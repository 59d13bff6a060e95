#ifndef ROOFLINE_PASSES_COUNT_COUNT_H
#define ROOFLINE_PASSES_COUNT_COUNT_H

// This folder turns a symbolic execution into Counts. A block's work is
// multiplied by the points of its domain (DomainCounter.h). The distinct bytes
// of each array are the image of its addresses (Footprint.h), and DRAM traffic
// follows from those and the size of L2 (Dram.h). For 1000 threads that run
//
//   y[i] = x[i] + x[i + 1];
//
// that is 1000 FLOPs, 12000 requested bytes, and 4004 + 4000 unique ones. A
// figure's label follows from the assumptions of all that was added to it.

#include "passes/Analysis.h"
#include "passes/Budgets.h"

namespace roofline {

/// count(), with its steps also drawn from \p Allowance if there is one.
Counts countWithin(const KernelModel &Kernel, const Launch &Call, const Gpu &On,
                   Scenario Data, Budget *Allowance,
                   llvm::raw_ostream *Log = nullptr);

} // namespace roofline

#endif
