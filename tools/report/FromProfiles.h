#ifndef ROOFLINE_TOOLS_REPORT_FROMPROFILES_H
#define ROOFLINE_TOOLS_REPORT_FROMPROFILES_H

#include "tools/compile/Compilation.h"
#include "tools/import/Samples.h"
#include "tools/report/Gather.h"

namespace roofline {

/// Places the kernels of profilers' files, beside their counts from \p Jobs.
llvm::Expected<MeasuredReport>
reportOnProfiles(Samples &Read, llvm::ArrayRef<Compilation> Jobs,
                 const InputOptions &Options);

/// Adds a profiler's counters to the launches of a trace's first GPU.
void addCounters(Samples &Read, const InputOptions &Options,
                 MeasuredReport &Traced);

} // namespace roofline

#endif
