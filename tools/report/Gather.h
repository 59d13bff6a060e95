#ifndef ROOFLINE_TOOLS_REPORT_GATHER_H
#define ROOFLINE_TOOLS_REPORT_GATHER_H

#include "engine/Question.h"
#include "tools/compile/Compilation.h"

namespace roofline {

/// What `report` and `plot` are made from.
struct InputOptions {
  /// Traces, profilers' files, CUDA sources or JSON reports.
  std::vector<std::string> Paths;
  std::vector<std::string> Sources, GpuFiles, Args, CompilerFlags;
  std::string BuildFolder, GpuName;
  CompileOptions Compiling;

  /// For the launches of the source. The Args must be valid.
  Question question() const;
};

/// With sources alone, \p NeedsTimes reads the default trace; otherwise they
/// are only analysed.
llvm::Expected<Report> gatherReport(const InputOptions &Options,
                                    bool NeedsTimes);

/// The ceilings that the kernels of \p OnGpu were set against, if there were
/// any.
std::optional<Gpu> gpuOfReport(const Report &OnGpu,
                               llvm::ArrayRef<std::string> GpuFiles);

} // namespace roofline

#endif
