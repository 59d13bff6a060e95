#include "tools/check/Views.h"

#include "model/report/ReportJson.h"
#include "tools/html/Page.h"

using namespace llvm;

namespace roofline {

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
    writeHtml(toMixed(Whole), GpuFiles, outs(), &Whole);
  else
    printGateText(Whole, outs());
}

} // namespace roofline
