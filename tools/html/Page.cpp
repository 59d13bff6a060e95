#include "tools/html/Page.h"

#include "tools/html/GateView.h"
#include "tools/html/KernelList.h"
#include "tools/html/Overview.h"
#include "tools/html/TimelineView.h"
#include "tools/plot/Picture.h"
#include "tools/predict/ProgramView.h"
#include "tools/report/Gather.h"

using namespace llvm;

namespace roofline {
namespace {

constexpr StringRef Head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";
constexpr StringRef Style =
#include "tools/html/page.css.inc"
    ;
constexpr StringRef Script =
#include "tools/html/page.js.inc"
    ;

class PageWriter {
public:
  PageWriter(ArrayRef<std::string> GpuFiles, raw_ostream &Out)
      : GpuFiles(GpuFiles), Page(Out) {}

  void write(const MixedReport &Whole, const GateReport *Gate) {
    Page.Out << Head;
    std::string Title = Gate ? "roofline check" : "Roofline";
    for (const auto &OnGpu : Whole.Gpus)
      if (!OnGpu.GpuName.empty())
        Title += ", " + OnGpu.GpuName;
    Page.element("title", Title);
    Page.Out << "<style>\n" << Style << "</style></head><body>\n";
    if (Gate)
      writeGate(*Gate, Page);
    messages(Whole);
    if (Whole.Gpus.size() > 1 && all_of(Whole.Gpus, [](const auto &On) {
          return On.Predicted.has_value();
        })) {
      Page.element("h1", "Expected times");
      Page.table(programsSideBySide(withoutTimes(Whole)), "sortable");
    }
    for (const auto &OnGpu : Whole.Gpus)
      writeGpu(OnGpu);
    Page.Out << "<div id=\"tip\" hidden></div><script>\n"
             << Script << "</script></body></html>\n";
  }

private:
  /// Many would push the answer off the screen.
  void messages(const Messages &Said) {
    constexpr size_t MostOpen = 3;
    size_t Count = Said.Problems.size() + Said.Warnings.size();
    if (Count == 0)
      return;
    Page.within(Count <= MostOpen ? "details open" : "details", [&] {
      Page.element("summary class=\"failed\"",
                   "Errors: " + Twine(Said.Problems.size()) +
                       ". Warnings: " + Twine(Said.Warnings.size()) + ".");
      for (const Note &Each : concat<const Note>(Said.Problems, Said.Warnings))
        Page.element("p class=\"remark\"",
                     InputError(Each.Where, Each.Message).message());
    });
  }

  void chart(const GpuKernels<AnyKernel> &R, const Gpu &On, ChartMode Mode) {
    Chart Drawn = buildChart(R, On, {Mode});
    if (Drawn.Launches.empty() && Mode == ChartMode::Instruction)
      return;
    Expected<Picture> Image = drawChart(Drawn, ImageFormat::Svg);
    if (!Image)
      return Page.element("p class=\"remark\"",
                          llvm::toString(Image.takeError()));
    // Cairo gives the letters of every picture the same identifiers.
    std::string Own = "c" + utostr(++Charts) + "-";
    std::string Svg = Image->Bytes.substr(Image->Bytes.find("<svg"));
    for (StringRef Mark : {" id=\"", "href=\"#", "=\"url(#"})
      Svg = join(split(Svg, Mark), (Mark + Own).str());
    Page.Out << "<figure data-first=\"" << First << "\">" << Svg
             << "</figure>\n";
  }

  void program(const Program &Whole, ArrayRef<AnyKernel> Kernels) {
    std::vector<KernelReport> Static;
    for (const AnyKernel &Each : Kernels)
      Static.push_back(withoutTimes(Each));
    Page.element("h2", "The whole run");
    Page.within("div class=\"tall\"",
                [&] { Page.table(programRows(Whole, Static), "sortable"); });
    for (const std::string &Line : programRemarks(Whole))
      Page.element("p", Line);
    writeTimeline(Whole, Page.Out);
  }

  void writeGpu(const GpuKernels<AnyKernel> &R) {
    Page.element("h1",
                 R.GpuName.empty() ? "Roofline" : "Roofline on " + R.GpuName);
    std::vector<RankedKernel> Kernels = rankKernels(R, First);
    writeOverview(R, Kernels, Page);
    if (R.Predicted)
      program(*R.Predicted, R.Kernels);
    if (Kernels.empty())
      return;
    Gpu On = gpuOfReport(R, GpuFiles).value_or(Gpu());
    Page.element("h2", "Rooflines");
    Page.within("div class=\"charts\"", [&] {
      chart(R, On, ChartMode::Flop);
      chart(R, On, ChartMode::Instruction);
    });
    writeKernelList(Kernels, isMeasured(R), Sources, Page);
    First += Kernels.size();
  }

  ArrayRef<std::string> GpuFiles;
  Markup Page;
  SourceText Sources;
  /// The number of this GPU's first kernel on the page.
  size_t First = 0, Charts = 0;
};

} // namespace

void writeHtml(const MixedReport &Whole, ArrayRef<std::string> GpuFiles,
               raw_ostream &Out, const GateReport *Gate) {
  PageWriter(GpuFiles, Out).write(Whole, Gate);
}

} // namespace roofline
