#ifndef ROOFLINE_MODEL_GATE_REGRESSIONS_H
#define ROOFLINE_MODEL_GATE_REGRESSIONS_H

#include "model/gate/GateReport.h"
#include "model/gate/Pairing.h"

namespace roofline {

struct Differences {
  /// With neither the kernel's name nor the GPU's.
  std::vector<Change> Changes;
  std::vector<Finding> Regressions;
  /// These would be regressions, if the baseline's model were today's.
  std::vector<Finding> Doubts;
  /// Set if the baseline's launch could not be counted again.
  bool IsIncomparable = false;
  /// Set if some of its work was hidden then, and none is now.
  bool WasUnknown = false;
  /// Set if it is expected to take less time than it did.
  bool IsFaster = false;
  /// The launch as it was compared; null if it was not.
  const LaunchReport *Compared = nullptr;
};

/// Whether a figure or a rule may fail.
using Comparable = llvm::function_ref<bool(llvm::StringRef Subject)>;

/// \p Pinned are the kernel's launches in Survey::Pinned.
Differences compareLaunch(const KernelReport &Kernel, const LaunchPair &Pair,
                          llvm::ArrayRef<LaunchReport> Pinned,
                          const std::string &GpuName, double Tolerance,
                          Comparable MayFail);

/// Of all precisions.
double flopsOf(const Figures &Values);

inline bool isNear(double A, double B, double Tolerance) {
  return std::max(A, B) <= std::min(A, B) * (1 + Tolerance);
}

/// "DRAM", "roof time", "fp32 machine FLOPs".
std::string describeFigure(llvm::StringRef Figure);
/// With its unit, or "unknown".
std::string describeValue(llvm::StringRef Figure, std::optional<double> Value);

} // namespace roofline

#endif
