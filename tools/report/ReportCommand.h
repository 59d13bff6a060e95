#ifndef ROOFLINE_TOOLS_REPORT_REPORTCOMMAND_H
#define ROOFLINE_TOOLS_REPORT_REPORTCOMMAND_H

#include "tools/Exit.h"
#include "tools/report/Gather.h"

namespace roofline {

struct ReportOptions : InputOptions {
  std::string Format = "text";
};

ExitStatus runReport(const ReportOptions &Options);

} // namespace roofline

#endif
