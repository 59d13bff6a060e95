#ifndef ROOFLINE_TOOLS_REPORT_COUNTERSVIEW_H
#define ROOFLINE_TOOLS_REPORT_COUNTERSVIEW_H

#include "model/measured/MeasuredReport.h"
#include "tools/Table.h"

namespace roofline {

/// A header, then a row for each counted figure of a launch, beside the static
/// one if there is that. Columns that would be empty are left out.
std::vector<Row> counterRows(const MeasuredLaunch &Launch);

} // namespace roofline

#endif
