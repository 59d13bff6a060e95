#ifndef ROOFLINE_MODEL_MEASURED_PLACEBYCOUNTERS_H
#define ROOFLINE_MODEL_MEASURED_PLACEBYCOUNTERS_H

#include "model/measured/MeasuredReport.h"

namespace roofline {

/// Puts a launch on the rooflines by its counters; static counts stand in for
/// FLOPs or DRAM bytes that those lack. Returns its roofs, the slowest first.
/// \p On has no peaks if the GPU is not known.
std::vector<Roof> placeByCounters(MeasuredLaunch &Launch, const Gpu &On);

/// The highest ceilings that the profile of \p Kernels gives, if it gives those
/// of DRAM and fp32.
std::optional<Gpu> gpuOfProfile(llvm::ArrayRef<const MeasuredKernel *> Kernels);

} // namespace roofline

#endif
