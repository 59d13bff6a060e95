#ifndef ROOFLINE_TOOLS_ANALYZE_ANALYZE_H
#define ROOFLINE_TOOLS_ANALYZE_ANALYZE_H

#include "tools/Exit.h"

#include <optional>
#include <vector>

namespace roofline {

struct AnalyzeOptions {
  std::vector<std::string> Files, GpuFiles, Args, CompilerFlags;
  std::string GpuName, KernelName, Grid, Block, ConfigPath, Format = "text";
  bool LibraryKernels = false, BuiltinHeaders = false, Verbose = false;
};

ExitStatus runAnalyze(const AnalyzeOptions &Options);

} // namespace roofline

#endif
