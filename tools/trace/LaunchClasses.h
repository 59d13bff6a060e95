#ifndef ROOFLINE_TOOLS_TRACE_LAUNCHCLASSES_H
#define ROOFLINE_TOOLS_TRACE_LAUNCHCLASSES_H

#include "tools/trace/TraceShape.h"

namespace roofline {

/// The calls of a kernel that have the same counts.
struct LaunchClass {
  /// That of its first call.
  TraceShape Shape;
  /// The number of that call among the kernel's.
  uint64_t First = 0;
  /// May be too low in a kernel with very many classes.
  uint64_t Calls = 0;
};

/// The launches of a recording that are worth counting.
struct LaunchClasses {
  /// By portable name, each with the most threads in all first.
  std::map<std::string, std::vector<LaunchClass>> ByKernel;
  /// The first that the trace names.
  std::string GpuName;
};

/// Of a kernel with more than \p MostPerKernel classes, the largest are kept,
/// and others from all through the run. Memory does not grow with the trace.
llvm::Expected<LaunchClasses>
classifyLaunches(llvm::ArrayRef<std::string> Traces, size_t MostPerKernel);

/// As `check --trace` asks about them.
RecordedShapes shapesOf(const LaunchClasses &Classes);

} // namespace roofline

#endif
