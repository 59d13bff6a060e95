#include "tools/report/ReportCommand.h"

#include "model/report/ReportJson.h"
#include "tools/analyze/TextView.h"
#include "tools/check/Views.h"
#include "tools/html/Page.h"
#include "tools/report/TimesView.h"

using namespace llvm;

namespace roofline {

ExitStatus runReport(const ReportOptions &Options) {
  Expected<Report> Whole = gatherReport(Options, true);
  if (!Whole)
    return fail(Whole.takeError());
  if (Whole->Gate) {
    printGate(*Whole, Options.Format, Options.GpuFiles);
    return Done;
  }
  if (!is_contained({"text", "json", "html"}, StringRef(Options.Format)))
    return fail(inputError("--format " + Options.Format +
                           " is for a JSON report of 'roofline check'"));
  if (Options.Format == "json")
    writeJson(*Whole, outs());
  else if (Options.Format == "html")
    writeHtml(*Whole, Options.GpuFiles, outs());
  else if (isMeasured(*Whole) || Whole->Kernels.empty())
    printTimes(*Whole, outs());
  else
    printReport(*Whole, false, outs());
  return finish(*Whole);
}

} // namespace roofline
