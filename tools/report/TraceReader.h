#ifndef ROOFLINE_TOOLS_REPORT_TRACEREADER_H
#define ROOFLINE_TOOLS_REPORT_TRACEREADER_H

#include "model/report/Report.h"

namespace roofline {

/// The calls of a kernel that have the same counts.
struct TimedLaunch {
  /// With the arguments that decide counts. A graph's node has assumed ones.
  Launch Call;
  std::vector<double> Nanoseconds;
};

struct TimedKernel {
  std::vector<TimedLaunch> Launches;
  /// The calls of launches past the number that is kept apart.
  std::vector<double> Others;
};

struct TimedGpu {
  int64_t Sms = 0;
  /// By portable name.
  std::map<std::string, TimedKernel> Kernels;
};

struct Timings {
  /// By the driver's name, which is empty if the trace lacks it.
  std::map<std::string, TimedGpu> Gpus;
  /// What is missing from them.
  std::vector<Note> Warnings;
};

/// Each path is a process's file, or a folder of them.
llvm::Expected<Timings> readTraces(llvm::ArrayRef<std::string> Paths);

} // namespace roofline

#endif
