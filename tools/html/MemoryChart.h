#ifndef ROOFLINE_TOOLS_HTML_MEMORYCHART_H
#define ROOFLINE_TOOLS_HTML_MEMORYCHART_H

#include "model/measured/MeasuredReport.h"
#include "tools/html/Markup.h"

namespace roofline {

/// A card with the levels of memory, and the bytes that pass between them.
void writeMemoryChart(const LaunchReport &Launch, Markup &Page);
/// Likewise, from a profiler's counters.
void writeMemoryChart(const Counters &Counted, Markup &Page);

} // namespace roofline

#endif
