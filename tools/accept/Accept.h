#ifndef ROOFLINE_TOOLS_ACCEPT_ACCEPT_H
#define ROOFLINE_TOOLS_ACCEPT_ACCEPT_H

#include "tools/analyze/Analyze.h"

namespace roofline {

/// Writes a comment above each kernel that draws roofline-memory-bound.
ExitStatus runAccept(const AnalyzeOptions &Options);

} // namespace roofline

#endif
