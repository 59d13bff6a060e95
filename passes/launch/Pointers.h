#ifndef ROOFLINE_PASSES_LAUNCH_POINTERS_H
#define ROOFLINE_PASSES_LAUNCH_POINTERS_H

// Where the pointers of a launch site lead. In k<<<...>>>(c, a, a + 1), the
// last two are one array, "a/b", at the offsets 0 and 4.

#include "passes/Budgets.h"
#include "passes/launch/LaunchPlan.h"

namespace roofline {

class KernelModel;

/// From the site alone: pointers into one allocation, at a distance that can be
/// worked out, are one array.
std::map<std::string, PointerTarget>
targetsOf(const std::map<std::string, Size> &Pointers,
          const SizeBindings &Values, const TargetSizes &Sizes);

/// Sets the pointers of \p Call, which has its sizes. Those that the kernel
/// keeps apart, such as the parts of a workspace, stay arrays of their own.
void placePointers(const KernelModel &Kernel,
                   std::map<std::string, Size> Pointers,
                   const SizeBindings &Values, Launch &Call,
                   Budget *Allowance = nullptr);

} // namespace roofline

#endif
