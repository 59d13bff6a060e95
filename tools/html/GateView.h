#ifndef ROOFLINE_TOOLS_HTML_GATEVIEW_H
#define ROOFLINE_TOOLS_HTML_GATEVIEW_H

#include "model/gate/GateReport.h"
#include "tools/html/Markup.h"

namespace roofline {

/// The check's verdict, each changed figure before and after, and the issues.
void writeGate(const GateReport &Whole, Markup &Page);

} // namespace roofline

#endif
