#ifndef ROOFLINE_TOOLS_CHECK_SELECTION_H
#define ROOFLINE_TOOLS_CHECK_SELECTION_H

#include "model/gate/GateReport.h"
#include "tools/check/Project.h"
#include "tools/compile/Build.h"

namespace roofline {

/// The build's CUDA files, or with no build, those that are named or lie in the
/// named folders. There is at least one.
llvm::Expected<std::vector<Compilation>> sourcesOf(const CheckOptions &Options);

/// Keeps those of \p Jobs that the settings, the named files, --since and
/// --shard leave, and notes in \p Into which part that is.
llvm::Error selectJobs(const CheckOptions &Options, const Project &In,
                       Build &Models, llvm::ArrayRef<std::string> Gpus,
                       std::vector<Compilation> &Jobs, SurveyScope &Into);

} // namespace roofline

#endif
