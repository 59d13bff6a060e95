#ifndef ROOFLINE_TOOLS_ANALYZE_TEXTVIEW_H
#define ROOFLINE_TOOLS_ANALYZE_TEXTVIEW_H

#include "model/Report.h"

namespace roofline {

/// A table with a row for each launch, then what each row rests on.
void printReport(const Report &R, llvm::raw_ostream &Out);

} // namespace roofline

#endif
