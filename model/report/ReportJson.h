#ifndef ROOFLINE_MODEL_REPORT_REPORTJSON_H
#define ROOFLINE_MODEL_REPORT_REPORTJSON_H

#include "model/report/AnyReport.h"

namespace roofline {

inline constexpr int ReportVersion = 1;

/// How integers past 64 bits are written. JSON libraries round such numbers,
/// so between roofline's own processes they travel as strings.
enum class HugeCounts : uint8_t { AsNumbers, AsStrings };

void writeJson(const Report &R, llvm::raw_ostream &Out,
               HugeCounts Huge = HugeCounts::AsNumbers);
void writeJson(const StaticReport &R, llvm::raw_ostream &Out);
void writeJson(const MeasuredReport &R, llvm::raw_ostream &Out);
void writeJson(const GateReport &R, llvm::raw_ostream &Out);
void writeJson(const MixedReport &R, llvm::raw_ostream &Out);

/// Reads back the static report of one GPU.
llvm::Expected<Report> readJson(llvm::StringRef Text);

/// Reads the JSON of any command. One with no kernels counts as measured.
llvm::Expected<AnyReport> readAnyReport(llvm::StringRef Text);

} // namespace roofline

#endif
