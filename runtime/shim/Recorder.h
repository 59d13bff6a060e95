#ifndef ROOFLINE_RUNTIME_SHIM_RECORDER_H
#define ROOFLINE_RUNTIME_SHIM_RECORDER_H

#include "runtime/shim/Coverage.h"
#include "runtime/shim/LaunchLog.h"

#include <cupti.h>

namespace roofline {

#if CUPTI_API_VERSION >= 130000
using KernelRecord = CUpti_ActivityKernel10;
using CopyRecord = CUpti_ActivityMemcpy6;
#else
using KernelRecord = CUpti_ActivityKernel9;
using CopyRecord = CUpti_ActivityMemcpy5;
#endif

/// Turns CUPTI's activity records into the lines of a trace.
class Recorder {
public:
  Recorder(TraceFile &File, LaunchLog &Launches, Coverage &Covered)
      : File(File), Launches(Launches), Covered(Covered) {}

  /// \p Dropped is the number of records that CUPTI lost since the last buffer.
  void addBuffer(uint8_t *Buffer, size_t ValidBytes, size_t Dropped);
  /// A launch whose arguments cannot be read, as CUPTI did not name its kernel.
  void addUnnamed() { ++Unnamed; }
  /// Passes on something that CUPTI said, though no record was lost.
  void addWarning(std::string_view Message);
  /// Records are missing, so the trace never counts as whole.
  void markIncomplete(const std::string &Reason);
  /// Marks the trace as whole, if it is.
  void finish(size_t Dropped);

private:
  void addKernel(const KernelRecord &Record);
  void addDevice(const CUpti_ActivityDevice5 &Record);
  void addCopy(const CopyRecord &Record);
  void putCount(std::string_view Word, size_t Count);
  void putCounts(size_t Dropped);

  TraceFile &File;
  LaunchLog &Launches;
  Coverage &Covered;
  /// CUPTI may report an error from inside the call that reads a record.
  std::recursive_mutex Lock;
  TraceLines Lines;
  size_t Untimed = 0, Warnings = 0;
  std::atomic<size_t> Unnamed = 0;
  bool HasDropped = false, IsIncomplete = false;
};

} // namespace roofline

#endif
