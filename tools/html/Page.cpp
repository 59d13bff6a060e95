#include "tools/html/Page.h"

#include "support/Units.h"
#include "tools/analyze/TextView.h"
#include "tools/html/Escape.h"
#include "tools/html/Listing.h"
#include "tools/html/TimelineView.h"
#include "tools/plot/Picture.h"
#include "tools/predict/ProgramView.h"
#include "tools/report/CountersView.h"
#include "tools/report/Gather.h"
#include "tools/report/TimesView.h"

using namespace llvm;

namespace roofline {
namespace {

constexpr StringRef Style =
#include "tools/html/page.css.inc"
    ;
constexpr StringRef Script =
#include "tools/html/page.js.inc"
    ;

class PageWriter {
public:
  PageWriter(ArrayRef<std::string> GpuFiles, raw_ostream &Out)
      : GpuFiles(GpuFiles), Out(Out) {}

  void write(const MixedReport &Whole, ArrayRef<TopTable> TopTables) {
    Out << "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
           "'none'; "
           "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
           "<title>Roofline</title><style>\n"
        << Style << "</style></head><body>\n";
    for (const Note &Each : concat<const Note>(Whole.Problems, Whole.Warnings))
      element("p class=\"remark\"",
              InputError(Each.Where, Each.Message).message());
    for (const TopTable &Each : TopTables) {
      element("h1", Each.Title);
      table(Each.Rows, "sortable");
    }
    if (Whole.Gpus.size() > 1 && all_of(Whole.Gpus, [](const auto &On) {
          return On.Predicted.has_value();
        })) {
      element("h1", "Expected times");
      table(programsSideBySide(withoutTimes(Whole)), "sortable");
    }
    for (const auto &OnGpu : Whole.Gpus)
      writeGpu(OnGpu);
    Out << "<div id=\"tip\" hidden></div><script>\n"
        << Script << "</script></body></html>\n";
  }

private:
  void element(StringRef Tag, StringRef Text) {
    Out << '<' << Tag << '>' << escaped(Text) << "</" << Tag.split(' ').first
        << '>';
  }

  /// Each row but the header may link to a kernel.
  void table(ArrayRef<Row> Rows, StringRef Class,
             ArrayRef<size_t> Kernels = {}) {
    bool HasHeader = Class != "facts";
    Out << "<div class=\"wide\"><table class=\"" << Class << "\">";
    for (auto [Index, Cells] : enumerate(Rows)) {
      bool IsHeader = HasHeader && Index == 0;
      Out << (IsHeader ? "<thead><tr>" : "<tr>");
      for (auto [Column, Cell] : enumerate(Cells)) {
        if (IsHeader || Column != 0 || Kernels.empty()) {
          element(IsHeader ? "th" : "td", StringRef(Cell).trim());
          continue;
        }
        Out << "<td><a href=\"#k" << First + Kernels[Index - 1] << "\">"
            << escaped(Cell) << "</a></td>";
      }
      Out << (IsHeader ? "</tr></thead>\n" : "</tr>\n");
    }
    Out << "</table></div>\n";
  }

  void chart(const GpuKernels<AnyKernel> &R, const Gpu &On, ChartMode Mode) {
    Chart Drawn = buildChart(R, On, {Mode});
    if (Drawn.Launches.empty() && Mode == ChartMode::Instruction)
      return;
    Expected<Picture> Image = drawChart(Drawn, ImageFormat::Svg);
    if (!Image)
      return element("p class=\"remark\"", llvm::toString(Image.takeError()));
    // Cairo gives the letters of every picture the same identifiers.
    std::string Own = "c" + utostr(++Charts) + "-";
    std::string Svg = Image->Bytes.substr(Image->Bytes.find("<svg"));
    for (StringRef Mark : {" id=\"", "href=\"#", "=\"url(#"})
      Svg = join(split(Svg, Mark), (Mark + Own).str());
    Out << "<figure data-first=\"" << First << "\">" << Svg << "</figure>\n";
  }

  void summary(const GpuKernels<AnyKernel> &R) {
    bool IsMeasured = isMeasured(R);
    std::vector<Row> Rows{
        IsMeasured ? timesHeader(std::get<MeasuredKernel>(R.Kernels[0]))
                   : summaryHeader()};
    std::vector<size_t> Kernels;
    for (auto [Index, Kernel] : enumerate(R.Kernels)) {
      if (IsMeasured) {
        Rows.push_back(timesOf(std::get<MeasuredKernel>(Kernel)));
      } else {
        KernelReport Static = withoutTimes(Kernel);
        for (const LaunchReport &Launch : Static.Launches)
          Rows.push_back(summaryOf(Static, Launch));
      }
      Kernels.resize(Rows.size() - 1, Index);
    }
    table(Rows, "sortable", Kernels);
  }

  void launch(const MeasuredKernel &Kernel, const MeasuredLaunch &Launch) {
    const Measurement &M = Launch.Measured;
    element("h3", describeCalls(Launch) + ": " + itostr(M.Calls) + " x " +
                      (M.TimeNs ? withUnit(*M.seconds(), "s") : "?") + ", " +
                      describeShare(Launch));
    if (M.hasWork())
      table(counterRows(Launch), "counters");
    if (M.RoofName)
      element("p", "Next: " + M.NextStep);
    staticCounts(Kernel, Launch);
  }

  void launch(const KernelReport &Kernel, const LaunchReport &Launch) {
    if (Kernel.Launches.size() > 1)
      element("h3", launchLabel(Kernel, Launch));
    staticCounts(Kernel, Launch);
  }

  void staticCounts(const KernelInfo &Kernel, const LaunchReport &Launch) {
    if (!Launch.Detail)
      return;
    std::vector<Row> Facts = detailsOf(Kernel, Launch);
    for (const Advice &Each : Launch.Advised)
      Facts.push_back({"advice", Each.Message});
    table(Facts, "facts");
    writeListing(Kernel, Launch, Sources, Out);
  }

  void kernel(const auto &Kernel) {
    constexpr size_t MostLaunches = 8;
    Out << "<summary>";
    element("h2", Kernel.shortName());
    element("span", Kernel.Where.str());
    Out << "</summary>\n";
    if (Kernel.DisplayName != Kernel.shortName())
      element("p class=\"name\"", Kernel.DisplayName);
    for (const auto &Each : ArrayRef(Kernel.Launches).take_front(MostLaunches))
      launch(Kernel, Each);
    if (Kernel.Launches.size() > MostLaunches)
      element("p", "And " + utostr(Kernel.Launches.size() - MostLaunches) +
                       " more launches.");
  }

  void program(const Program &Whole, ArrayRef<AnyKernel> Kernels) {
    std::vector<KernelReport> Static;
    for (const AnyKernel &Each : Kernels)
      Static.push_back(withoutTimes(Each));
    table(programRows(Whole, Static), "sortable");
    for (const std::string &Line : programRemarks(Whole))
      element("p", Line);
    writeTimeline(Whole, Out);
  }

  void writeGpu(const GpuKernels<AnyKernel> &R) {
    constexpr size_t MostOpen = 12;
    element("h1", R.GpuName.empty() ? "Roofline" : "Roofline on " + R.GpuName);
    if (R.Predicted)
      program(*R.Predicted, R.Kernels);
    if (R.Kernels.empty())
      return element("p", "No kernels.");
    Gpu On = gpuOfReport(R, GpuFiles).value_or(Gpu());
    Out << "<div class=\"charts\">";
    chart(R, On, ChartMode::Flop);
    chart(R, On, ChartMode::Instruction);
    Out << "</div>\n";
    summary(R);
    for (auto [Index, Kernel] : enumerate(R.Kernels)) {
      Out << "<details id=\"k" << First + Index
          << (Index < MostOpen ? "\" open>" : "\">");
      std::visit([&](const auto &Kind) { kernel(Kind); }, Kernel);
      Out << "</details>\n";
    }
    First += R.Kernels.size();
  }

  ArrayRef<std::string> GpuFiles;
  raw_ostream &Out;
  SourceText Sources;
  /// The number of this GPU's first kernel on the page.
  size_t First = 0, Charts = 0;
};

} // namespace

void writeHtml(const MixedReport &Whole, ArrayRef<std::string> GpuFiles,
               raw_ostream &Out, ArrayRef<TopTable> TopTables) {
  PageWriter(GpuFiles, Out).write(Whole, TopTables);
}

} // namespace roofline
