#include "tools/report/ReportCommand.h"

#include "model/report/ReportJson.h"
#include "tools/analyze/TextView.h"
#include "tools/check/Views.h"
#include "tools/html/Page.h"
#include "tools/predict/ProgramView.h"
#include "tools/report/TimesView.h"

using namespace llvm;

namespace roofline {

static void printEachGpu(const StaticReport &Whole) {
  if (all_of(Whole.Gpus,
             [](const auto &On) { return On.Predicted.has_value(); }))
    return printPrograms(Whole, outs());
  for (const auto &OnGpu : Whole.Gpus)
    printReport(OnGpu, false, outs() << (&OnGpu == &Whole.first() ? "" : "\n"));
}

ExitStatus runReport(const ReportOptions &Options) {
  Expected<AnyReport> Whole = gatherReport(Options, true);
  if (!Whole)
    return fail(Whole.takeError());
  if (const auto *Gate = std::get_if<GateReport>(&*Whole)) {
    printGate(*Gate, Options.Format, Options.GpuFiles);
    return Done;
  }
  if (!is_contained({"text", "json", "html"}, StringRef(Options.Format)))
    return fail(inputError("--format " + Options.Format +
                           " is for a JSON report of 'roofline check'"));
  Messages Said = std::visit([](const Messages &Own) { return Own; }, *Whole);
  if (Options.Format == "json")
    std::visit([](const auto &Kind) { writeJson(Kind, outs()); }, *Whole);
  else if (Options.Format == "html")
    writeHtml(toMixed(std::move(*Whole)), Options.GpuFiles, outs());
  else if (const auto *Times = std::get_if<MeasuredReport>(&*Whole))
    printTimes(*Times, outs());
  else
    printEachGpu(withoutTimes(toMixed(std::move(*Whole))));
  return finish(Said);
}

} // namespace roofline
