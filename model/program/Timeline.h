#ifndef ROOFLINE_MODEL_PROGRAM_TIMELINE_H
#define ROOFLINE_MODEL_PROGRAM_TIMELINE_H

#include "model/program/Program.h"

#include "llvm/ADT/StringMap.h"

namespace roofline {

/// Lays work out in time. A device does one thing at a time, and none before
/// the host has asked for it. Memory does not grow with the number of calls.
class Timeline {
public:
  /// Each process has a host and devices of its own, which start at time 0.
  void endProcess();
  void run(uint32_t Device, llvm::StringRef Row, double Seconds);
  /// The host waits for all its devices.
  void wait();
  /// The host starts all the work between these two with one call.
  void beginGraph();
  void endGraph() { IsInGraph = false; }

  /// Sets the times that the order decides, and the rows.
  void finish(Program &Into);

private:
  static constexpr size_t Steps = 512;
  void occupy(llvm::StringRef Row, double From, double To);

  double Host = 0, End = 0, Idle = 0;
  /// When each device has done all that it was asked.
  std::map<uint32_t, double> Done;
  int64_t Devices = 0;
  bool IsInGraph = false;
  /// It doubles whenever the steps run out.
  double StepSeconds = 1e-9;
  llvm::StringMap<std::array<double, Steps>> Rows;
};

} // namespace roofline

#endif
