#ifndef ROOFLINE_PASSES_LAUNCH_MESH_H
#define ROOFLINE_PASSES_LAUNCH_MESH_H

#include "passes/KernelModel.h"

namespace roofline {

/// How many sides of the problem each size of a kernel spans, so that guesses
/// for them fit together. In
///
///   if (t < count) u[t % row + t % plane / row * sj + t / plane * sk]
///
/// count has degree 3, plane and sk have 2, and row and sj have 1.
class Mesh {
public:
  using Values = llvm::DenseSet<const llvm::Value *>;

  Mesh() = default;
  /// The sets hold what is computed from indices, and from loop counters.
  Mesh(const KernelModel &Kernel, const Values &PerThread,
       const Values &PerIteration);

  /// 0 for the stride of the fastest axis.
  unsigned degreeOf(const KernelInput &Input) const {
    auto Found = Degrees.find(&Input);
    return Found == Degrees.end() ? 1 : Found->second;
  }
  /// Whether an index or a counter is compared with it, or divided by it.
  bool isBound(const KernelInput &Input) const {
    return Bounds.contains(&Input);
  }

private:
  class Finder;

  llvm::DenseMap<const KernelInput *, unsigned> Degrees;
  llvm::DenseSet<const KernelInput *> Bounds;
};

} // namespace roofline

#endif
