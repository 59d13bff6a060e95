#ifndef ROOFLINE_TOOLS_REPORT_FROMTRACES_H
#define ROOFLINE_TOOLS_REPORT_FROMTRACES_H

#include "tools/compile/Compilation.h"
#include "tools/report/Gather.h"

namespace roofline {

/// With no \p Jobs, the sources are those that `run` recorded.
llvm::Expected<MeasuredReport>
reportOnTraces(llvm::ArrayRef<std::string> Traces,
               std::vector<Compilation> Jobs, const InputOptions &Options);

} // namespace roofline

#endif
