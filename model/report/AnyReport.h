#ifndef ROOFLINE_MODEL_REPORT_ANYREPORT_H
#define ROOFLINE_MODEL_REPORT_ANYREPORT_H

#include "model/gate/GateReport.h"
#include "model/measured/MeasuredReport.h"

#include <variant>

namespace roofline {

using AnyKernel = std::variant<KernelReport, MeasuredKernel>;

/// Static and measured kernels side by side, as when JSON reports of both kinds
/// are joined. Views that can show either kind take this.
using MixedReport = MultiGpuReport<AnyKernel>;

/// Whatever a JSON report holds.
using AnyReport =
    std::variant<StaticReport, MeasuredReport, GateReport, MixedReport>;

const KernelInfo &infoOf(const AnyKernel &Kernel);
KernelReport withoutTimes(const AnyKernel &Kernel);
StaticReport withoutTimes(MixedReport Whole);
/// Whether it has kernels, and all are measured.
bool isMeasured(const GpuKernels<AnyKernel> &OnGpu);

/// Of a gate's report, this keeps the kernels and the messages.
MixedReport toMixed(AnyReport Whole);
/// Static or measured, if all its kernels are of that kind.
AnyReport toSingleKind(MixedReport Whole);

} // namespace roofline

#endif
