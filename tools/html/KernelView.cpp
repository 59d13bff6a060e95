#include "tools/html/KernelView.h"

#include "model/Minimum.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "support/Paths.h"
#include "support/Units.h"
#include "tools/analyze/TextView.h"
#include "tools/html/Causes.h"
#include "tools/html/Listing.h"
#include "tools/html/MemoryChart.h"
#include "tools/report/CountersView.h"
#include "tools/report/TimesView.h"

using namespace llvm;

namespace roofline {

void writeFinding(const Finding &Found, StringRef Heading, Markup &Page) {
  Page.within("div class=\"remark\"", [&] {
    Page.within("p", [&] {
      Page.element("b", Heading);
      Page.text(" " + Found.Message + " ");
      Page.element("span class=\"quiet\"", Found.Where.File.empty()
                                               ? ""
                                               : shortPath(Found.Where.str()));
    });
    for (const Note &Each : Found.Notes)
      Page.element("p", Each.Message);
    for (const Fix &Each : Found.Fixes)
      Page.element("p", "At " + Each.Begin.lineFrom(Found.Where) + ", write " +
                            Each.Text);
  });
}

namespace {

class KernelWriter {
public:
  KernelWriter(SourceText &Sources, Markup &Page)
      : Sources(Sources), Page(Page) {}

  void operator()(const auto &Kernel) {
    constexpr size_t MostLaunches = 8;
    if (Kernel.DisplayName != Kernel.shortName())
      Page.element("p class=\"quiet\"", Kernel.DisplayName);
    for (const Finding &Each : Kernel.Findings)
      if (Each.Rule != MemoryBoundRule)
        writeFinding(Each, Each.Rule, Page);
    for (const auto &Each : ArrayRef(Kernel.Launches).take_front(MostLaunches))
      launch(Kernel, Each);
    if (Kernel.Launches.size() > MostLaunches)
      Page.element("p", "And " + Twine(Kernel.Launches.size() - MostLaunches) +
                            " more launches.");
  }

private:
  void launch(const MeasuredKernel &Kernel, const MeasuredLaunch &Launch) {
    const Measurement &M = Launch.Measured;
    std::optional<double> Seconds = M.seconds();
    Page.element("h4",
                 describeCalls(Launch) + ": " + Twine(M.Calls) + " x " +
                     (Seconds ? withUnit(*Seconds, "s") + " measured" : "?") +
                     ", " + describeShare(Launch));
    if (M.RoofName)
      Page.element("p", "Next: " + M.NextStep);
    cards(Launch, M.hasWork() ? &M : nullptr);
    if (M.hasWork())
      Page.table(counterRows(Launch), "counters");
    source(Kernel, Launch);
  }

  void launch(const KernelReport &Kernel, const LaunchReport &Launch) {
    Page.element(
        "h4",
        (Kernel.Launches.size() > 1 ? launchLabel(Kernel, Launch) + ": " : "") +
            describeSizes(Launch.Call) +
            (Launch.recordedCalls()
                 ? "; calls: " + itostr(Launch.recordedCalls().value_or(0))
                 : ""));
    if (Launch.Result.Bound == Boundedness::Unknown)
      Page.element("p class=\"remark\"", "No verdict: " + Launch.Result.Reason);
    cards(Launch, nullptr);
    for (const Advice &Each : Launch.Advised)
      Page.element("p", "Advice: " + Each.Message);
    source(Kernel, Launch);
  }

  void cards(const LaunchReport &Launch, const Counters *Counted) {
    Page.within("div class=\"cards\"", [&] {
      if (Launch.Predicted)
        Page.within("section", [&] { time(Launch, *Launch.Predicted); });
      if (Counted)
        writeMemoryChart(*Counted, Page);
      else if (Launch.Detail)
        writeMemoryChart(Launch, Page);
      if (Launch.Resident)
        Page.within("section class=\"occupancy\"", [&] {
          Page.element("h4",
                       "Occupancy: " + asPercent(Launch.Resident->share()));
          Page.bar(Launch.Resident->share());
          Page.element("p", describeOccupancy(*Launch.Resident));
          Page.element("p class=\"quiet\"",
                       "Grid " + toString(Launch.Call.Grid) + ", block " +
                           toString(Launch.Call.Block));
        });
    });
  }

  void time(const LaunchReport &Launch, const Prediction &Time) {
    Page.element("h4", "Expected time: " + withUnit(Time.Seconds, "s"));
    writeCauses(Time, Page);
    Page.element("p class=\"quiet\"",
                 "Probably " + withUnit(Time.Least, "s") + " to " +
                     withUnit(Time.Most, "s") + ", and at least " +
                     withUnit(minimumSeconds(Launch), "s") + ".");
  }

  void source(const KernelInfo &Kernel, const LaunchReport &Launch) {
    if (!Launch.Detail)
      return;
    writeListing(Kernel, Launch, Sources, Page.Out);
    Page.within("details", [&] {
      Page.element("summary", "All figures and assumptions");
      Page.table(detailsOf(Kernel, Launch), "facts");
    });
  }

  SourceText &Sources;
  Markup &Page;
};

} // namespace

void writeKernel(const AnyKernel &Kernel, SourceText &Sources, Markup &Page) {
  std::visit(KernelWriter(Sources, Page), Kernel);
}

} // namespace roofline
