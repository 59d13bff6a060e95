#ifndef ROOFLINE_TOOLS_HTML_TIMELINEVIEW_H
#define ROOFLINE_TOOLS_HTML_TIMELINEVIEW_H

#include "model/program/Program.h"

#include "llvm/Support/raw_ostream.h"

namespace roofline {

/// A lane for each kernel and kind of copy, shaded by how busy it is.
void writeTimeline(const Program &Whole, llvm::raw_ostream &Out);

} // namespace roofline

#endif
