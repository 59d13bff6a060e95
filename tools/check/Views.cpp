#include "tools/check/Views.h"

#include "model/report/ReportJson.h"
#include "tools/html/Page.h"

using namespace llvm;

namespace roofline {

static void printHtml(const Report &Whole, ArrayRef<std::string> GpuFiles) {
  std::vector<Lead> Leads{
      {"roofline check " + gateSummary(Whole), changeRows(Whole)}};
  std::vector<Row> Rows{{"level", "place", "message", "rule"}};
  for (const Issue *Each : newIssues(Whole))
    Rows.push_back({SeverityNames[static_cast<size_t>(Each->Level)].str(),
                    Each->Where.str(), Each->Message, Each->Rule});
  if (Rows.size() > 1)
    Leads.push_back({"Issues", std::move(Rows)});
  writeHtml(Whole, GpuFiles, outs(), Leads);
}

void printGate(const Report &Whole, StringRef Format,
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
