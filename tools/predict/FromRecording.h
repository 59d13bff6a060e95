#ifndef ROOFLINE_TOOLS_PREDICT_FROMRECORDING_H
#define ROOFLINE_TOOLS_PREDICT_FROMRECORDING_H

// tools/predict runs a program over the stand-in runtime, and says where a
// GPU's time would go. The second half also serves `roofline report`:
//
//   Expected<int> Status = record(Options, *importsOf(Command, ""), H100,
//   Tools); Expected<Forecast> Made = forecast({Options.Trace}, {}, {{"H100",
//   "A100"}}); printPrograms(Made->Whole, outs());
//
// The trace is read twice: to choose the launches that are counted
// (trace/LaunchClasses.h), and to play it with their times (Replay.h).

#include "model/report/MultiGpuReport.h"
#include "tools/compile/Compilation.h"

namespace roofline {

struct ForecastOptions {
  /// With none, the GPU that the program was shown.
  std::vector<std::string> GpuNames;
  std::vector<std::string> GpuFiles;
  std::string ConfigPath;
  CompileOptions Compiling;
};

struct Forecast {
  /// Each GPU has its Program.
  StaticReport Whole;
  /// For `--save`, by the first GPU's times.
  RecordedShapes MainLaunches;
};

/// With no \p Jobs, the sources are those that were recorded with the traces.
llvm::Expected<Forecast> forecast(llvm::ArrayRef<std::string> Traces,
                                  std::vector<Compilation> Jobs,
                                  const ForecastOptions &Options);

} // namespace roofline

#endif
