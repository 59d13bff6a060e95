#ifndef ROOFLINE_MODEL_GATE_PAIRING_H
#define ROOFLINE_MODEL_GATE_PAIRING_H

#include "model/gate/Baseline.h"

namespace roofline {

/// Whether this run would have seen every kernel in a file, had it been there.
using SeenFiles = llvm::function_ref<bool(const std::string &File)>;

/// For each kernel of \p OnGpu, what it was in the baseline, or null. A kernel
/// is followed through a new name, file, signature or template argument.
std::vector<const BaselineKernel *>
pairKernels(const GpuKernels<KernelReport> &OnGpu, const Baseline &Before,
            SeenFiles Covers);

struct LaunchPair {
  const BaselineLaunch *Before;
  const LaunchReport *Now;
  /// The baseline's launch in today's names, if Now is another and so has to be
  /// counted again. Its name stands for it in Survey::Pinned.
  std::optional<Launch> Pin;
  /// Whether the kernel's parameters have changed.
  bool IsRetyped = false;
};

/// Whether no function launched the kernel then, and one does now.
inline bool isFirstSite(const LaunchPair &Pair) {
  return Pair.Before->Call.CalledIn.empty() && !Pair.Now->Call.CalledIn.empty();
}

/// Whether a size of both comes from the same host variable.
bool shareVariable(const Launch &A, const Launch &B);

/// \p SeesAllSites allows a launch to have moved to another file.
std::vector<LaunchPair> pairLaunches(const BaselineKernel &Before,
                                     const KernelReport &Now,
                                     bool SeesAllSites);

} // namespace roofline

#endif
