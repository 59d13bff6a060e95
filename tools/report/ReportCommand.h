#ifndef ROOFLINE_TOOLS_REPORT_REPORTCOMMAND_H
#define ROOFLINE_TOOLS_REPORT_REPORTCOMMAND_H

#include "tools/Exit.h"

#include <vector>

namespace roofline {

struct ReportOptions {
  std::vector<std::string> Traces, Sources, GpuFiles;
  std::string BuildFolder, GpuName, Format = "text";
};

ExitStatus runReport(const ReportOptions &Options);

} // namespace roofline

#endif
