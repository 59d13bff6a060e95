#ifndef ROOFLINE_ENGINE_RECORDEDLAUNCHES_H
#define ROOFLINE_ENGINE_RECORDEDLAUNCHES_H

#include "plugin/SourceKernel.h"

namespace roofline {

/// The launches of a trace or of a baseline, which the command wants counted.
class RecordedLaunches {
public:
  /// From a report that has each kernel's portable name for its symbol.
  llvm::Error read(const std::string &Path);

  bool has(const KernelReport &Kernel) const;
  /// One result for each launch, in their order.
  std::vector<LaunchReport> assessAll(const KernelReport &Kernel,
                                      const KernelModel &Model,
                                      llvm::ArrayRef<LaunchPlan> Sites,
                                      const Gpu &On) const;
  /// Adds to \p Into the pins that were asked for beside the launch \p Now.
  void countPinned(const KernelModel &Model, const LaunchPlan &Plan,
                   const Launch &Now, const Gpu &On, KernelReport &Into) const;

private:
  std::map<std::string, KernelReport> ByName;
};

} // namespace roofline

#endif
