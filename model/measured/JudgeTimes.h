#ifndef ROOFLINE_MODEL_MEASURED_JUDGETIMES_H
#define ROOFLINE_MODEL_MEASURED_JUDGETIMES_H

#include "model/measured/MeasuredReport.h"

namespace roofline {

/// The calls and the order statistics of \p Nanoseconds, which it reorders.
Measurement summarize(llvm::MutableArrayRef<double> Nanoseconds);

/// Sets the times or counters of each launch against its roofs, and sums them
/// up for \p Kernel, which has at least one.
void judgeTimes(MeasuredKernel &Kernel, const Gpu &On);

/// By time lost; those with no counts last, by their time.
void rankByTimeLost(std::vector<MeasuredKernel> &Kernels);

} // namespace roofline

#endif
