#ifndef ROOFLINE_TOOLS_ANALYZE_EXPLAINVIEW_H
#define ROOFLINE_TOOLS_ANALYZE_EXPLAINVIEW_H

#include "model/report/Report.h"

namespace roofline {

/// The roofs of a launch, its traffic by level and by array, its work by line,
/// and advice.
void printExplanation(const LaunchReport &Launch, llvm::raw_ostream &Out);

} // namespace roofline

#endif
