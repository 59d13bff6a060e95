#include "tools/check/Views.h"

#include "model/report/ReportJson.h"
#include "tools/html/Page.h"

using namespace llvm;

namespace roofline {

static void printHtml(const GateReport &Whole, ArrayRef<std::string> GpuFiles) {
  std::vector<TopTable> TopTables{
      {"roofline check " + gateSummary(Whole), changeRows(Whole)}};
  std::vector<Row> Rows{{"level", "place", "message", "rule"}};
  for (const GateIssue *Each : newIssues(Whole))
    Rows.push_back({SeverityNames[static_cast<size_t>(Each->Level)].str(),
                    Each->Where.str(), Each->Message, Each->Rule});
  if (Rows.size() > 1)
    TopTables.push_back({"Issues", std::move(Rows)});
  writeHtml(toMixed(Whole), GpuFiles, outs(), TopTables);
}

void printGate(const GateReport &Whole, StringRef Format,
               ArrayRef<std::string> GpuFiles) {
  if (Format == "json")
    writeJson(Whole, outs());
  else if (Format == "sarif")
    printGateSarif(Whole, outs());
  else if (Format == "markdown")
    printGateMarkdown(Whole, outs());
  else if (Format == "github")
    printGateAnnotations(Whole, outs());
  else if (Format == "html")
    printHtml(Whole, GpuFiles);
  else
    printGateText(Whole, outs());
}

} // namespace roofline
