#ifndef ROOFLINE_MODEL_REPORT_REPORTJSON_H
#define ROOFLINE_MODEL_REPORT_REPORTJSON_H

#include "model/report/Report.h"

namespace roofline {

inline constexpr int ReportVersion = 1;

/// How integers past 64 bits are written. JSON libraries round such numbers,
/// so between roofline's own processes they travel as strings.
enum class HugeCounts : uint8_t { AsNumbers, AsStrings };

void writeJson(const Report &R, llvm::raw_ostream &Out,
               HugeCounts Huge = HugeCounts::AsNumbers);

llvm::Expected<Report> readJson(llvm::StringRef Text);

} // namespace roofline

#endif
