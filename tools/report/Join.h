#ifndef ROOFLINE_TOOLS_REPORT_JOIN_H
#define ROOFLINE_TOOLS_REPORT_JOIN_H

#include "tools/report/Gather.h"
#include "tools/report/TraceReader.h"
#include "tools/run/Manifest.h"

namespace roofline {

/// Counts the launches of one GPU from \p Sources, and sets their times against
/// those counts. The jobs name the GPU; \p On is null if it is not known.
GpuReport<MeasuredKernel> joinWithCounts(TimedGpu Times,
                                         llvm::ArrayRef<RecordedSource> Sources,
                                         const Gpu *On,
                                         const InputOptions &Options);

} // namespace roofline

#endif
