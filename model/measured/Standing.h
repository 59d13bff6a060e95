#ifndef ROOFLINE_MODEL_MEASURED_STANDING_H
#define ROOFLINE_MODEL_MEASURED_STANDING_H

#include "model/report/Report.h"

namespace roofline {

/// The calls and the order statistics of \p Nanoseconds, which it reorders.
Measurement summarize(llvm::MutableArrayRef<double> Nanoseconds);

/// Completes the measurements of \p Kernel and of its launches, which all have
/// their times or counters.
void judgeTimes(KernelReport &Kernel, const Gpu &On);

/// By time lost; those with no counts last, by their time.
void rankByTimeLost(std::vector<KernelReport> &Kernels);

} // namespace roofline

#endif
