#ifndef ROOFLINE_PLUGIN_ANALYZE_H
#define ROOFLINE_PLUGIN_ANALYZE_H

#include "plugin/DeviceCode.h"
#include "plugin/Options.h"

namespace roofline {

/// One device pass of a compile.
struct DevicePass {
  std::string MainFile, Arch;
  /// __CUDA_ARCH_LIST__.
  std::string ArchList;
  std::function<DeviceCode()> Generate;
};

/// Analyses a file in another process. A fault becomes a problem in the report.
/// Nothing if another pass of the same command is to report.
std::optional<Report> analyzeFile(const Options &Flags, const DevicePass &Pass);

} // namespace roofline

#endif
