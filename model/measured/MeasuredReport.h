#ifndef ROOFLINE_MODEL_MEASURED_MEASUREDREPORT_H
#define ROOFLINE_MODEL_MEASURED_MEASUREDREPORT_H

// model/measured sets the times and counters of real runs against the roofs.
// It reads no files: tools/report fills in each Measurement, and then
//
//   judgeTimes(Kernel, H100);
//   Kernel.Measured.RoofShare;  // 0.91
//   Kernel.Measured.Position;   // RoofPosition::AtRoof
//   Kernel.Measured.NextStep;   // "fuse it with the kernel that produces ..."
//
// A launch with counters is placed by those, and one with only times by its
// static counts.

#include "model/measured/Measurement.h"
#include "model/report/MultiGpuReport.h"

namespace roofline {

/// A launch that has run, beside its static counts. With no source it has none,
/// and its verdict and roofs are those of its counters.
struct MeasuredLaunch : LaunchReport {
  Measurement Measured;

  /// Whether it has static counts that describe the measured calls.
  bool hasCountsOfRun() const {
    return hasStaticRoofs() && !Measured.SizesUnknown;
  }
};

struct MeasuredKernel : KernelInfo {
  std::vector<MeasuredLaunch> Launches;
  /// Over all its calls, also those of launches that are not listed.
  Measurement Measured;
};

using MeasuredReport = MultiGpuReport<MeasuredKernel>;

} // namespace roofline

#endif
