#ifndef ROOFLINE_PLUGIN_RECORDEDLAUNCHES_H
#define ROOFLINE_PLUGIN_RECORDEDLAUNCHES_H

#include "plugin/SourceKernel.h"

namespace roofline {

/// The launches of a trace, which `roofline report` wants counted.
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

private:
  std::map<std::string, std::vector<LaunchReport>> ByName;
};

} // namespace roofline

#endif
