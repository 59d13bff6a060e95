#ifndef ROOFLINE_MODEL_GATE_LOSTBUDGETS_H
#define ROOFLINE_MODEL_GATE_LOSTBUDGETS_H

#include "model/gate/Pairing.h"
#include "model/settings/Settings.h"

namespace roofline {

/// All that settings may call these kernels, or those that were skipped.
std::set<std::string> namesIn(const GpuKernels<KernelReport> &OnGpu);

/// The budgets that a rename has left behind: they name a
/// kernel of the baseline that has another name now, or that is gone while
/// others are new. \p SettingsOf gives those that apply to a file.
std::vector<Finding> findLostBudgets(
    const GpuKernels<KernelReport> &OnGpu, const Baseline &Before,
    SeenFiles Covers,
    llvm::function_ref<ProjectSettings(const std::string &File)> SettingsOf);

} // namespace roofline

#endif
