#ifndef ROOFLINE_TOOLS_REPORT_GATHER_H
#define ROOFLINE_TOOLS_REPORT_GATHER_H

// tools/report turns the files that a user names into a result, and shows
// measured results as text. `roofline report` and `roofline plot` start here:
//
//   InputOptions Options{.Paths = {"ncu.csv"}, .BuildFolder = "build"};
//   Expected<AnyReport> Whole = gatherReport(Options, /*NeedsTimes=*/true);
//   printTimes(std::get<MeasuredReport>(*Whole), outs());
//
// Traces go through FromTraces.h and profilers' files through FromProfiles.h.
// Both ask the engine for the static counts of the launches that ran.

#include "engine/Question.h"
#include "model/report/AnyReport.h"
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
llvm::Expected<AnyReport> gatherReport(const InputOptions &Options,
                                       bool NeedsTimes);

/// The ceilings that the kernels of \p OnGpu were set against, if there were
/// any.
std::optional<Gpu> gpuOfReport(const GpuKernels<MeasuredKernel> &OnGpu,
                               llvm::ArrayRef<std::string> GpuFiles);
std::optional<Gpu> gpuOfReport(const GpuKernels<AnyKernel> &OnGpu,
                               llvm::ArrayRef<std::string> GpuFiles);

} // namespace roofline

#endif
