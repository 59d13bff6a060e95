#ifndef ROOFLINE_PASSES_LAUNCH_DEVICEPROPERTIES_H
#define ROOFLINE_PASSES_LAUNCH_DEVICEPROPERTIES_H

#include "passes/launch/LaunchPlan.h"
#include "specs/Gpu.h"

namespace roofline {

/// The owner of the unknowns that the chosen GPU settles.
inline constexpr const char *TheDevice = "<device>";

/// For a member of cudaDeviceProp, and for a cudaDeviceAttr. Null for those
/// that a GPU's file does not tell.
Size deviceProperty(llvm::StringRef Member);
Size deviceAttribute(int64_t Number);

void bindDeviceProperties(const LaunchPlan &Plan, const Gpu &On,
                          SizeBindings &Into);

} // namespace roofline

#endif
