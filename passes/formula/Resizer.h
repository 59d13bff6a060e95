#ifndef ROOFLINE_PASSES_FORMULA_RESIZER_H
#define ROOFLINE_PASSES_FORMULA_RESIZER_H

// This folder says how counts follow the sizes, by counting the launch again at
// other ones. For a matrix product, Interpolation.h fits and confirms
//
//   fp32 = 2*M*N*K
//
// and Crossovers.h bisects for the K at which memory-bound turns into
// compute-bound. Generalize.cpp drives both.

#include "passes/launch/GridFit.h"

namespace roofline {

/// A value for each of a Resizer's sizes.
using SizePoint = std::vector<Integer>;

/// Counts one launch again at other sizes, with a grid that follows them.
class Resizer {
public:
  /// Counts draw on \p Steps, and give nothing once that is spent.
  Resizer(const KernelModel &Kernel, const LaunchPlan &Plan,
          const LaunchReport &Report, Budget &Steps);

  /// The size arguments in the order of their declaration, then the axes of the
  /// grid that no argument decides, such as "gridDim.x".
  llvm::ArrayRef<std::string> names() const { return Names; }
  bool isArgument(size_t Index) const { return Index < Inputs.size(); }
  /// The sizes of the launch itself.
  const SizePoint &origin() const { return Origin; }

  /// Nothing if these sizes cannot be launched.
  std::optional<Counts> countAt(const SizePoint &Sizes, const Gpu &On);

private:
  void findFreeAxes(const Counts &Work);
  void movePointers(Launch &Call) const;

  const KernelModel &Kernel;
  const LaunchPlan &Plan;
  Budget &Steps;
  Launch Base;
  std::vector<const KernelInput *> Inputs;
  /// The axes that are sizes, and those that follow the kernel's guards.
  llvm::SmallVector<unsigned, 3> FreeAxes, FittedAxes;
  std::vector<std::string> Names;
  SizePoint Origin;
};

/// Whether \p Of follows from the launch, but for conventions such as a pointer
/// not being null.
bool followsFromLaunch(const Counts &Work, Metric Of);

} // namespace roofline

#endif
