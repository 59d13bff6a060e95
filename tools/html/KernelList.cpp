#include "tools/html/KernelList.h"

#include "model/rules/Rules.h"
#include "support/Paths.h"
#include "support/Units.h"
#include "tools/analyze/TextView.h"
#include "tools/html/KernelView.h"
#include "tools/report/TimesView.h"

using namespace llvm;

namespace roofline {

/// A browser lays out no more than this, until it is asked to.
constexpr size_t KernelsShown = 100;

constexpr StringRef FilterForm = R"(<p class="filters">
<input type="search" placeholder="Search names, files and findings" aria-label="Search">
<select name="limiter" aria-label="Limiter"><option value="">Any limiter</select>
<select name="rules" aria-label="Findings"><option value="">All kernels<option value="*">With any finding</select>
<output></output> <button hidden>Show more</button></p>)";

static std::set<StringRef> rulesOf(const KernelInfo &Kernel) {
  std::set<StringRef> Rules;
  for (const Finding &Each : Kernel.Findings)
    if (Each.Rule != MemoryBoundRule)
      Rules.insert(StringRef(Each.Rule).split('-').second);
  return Rules;
}

static std::set<StringRef> limitersOf(const AnyKernel &Kernel) {
  std::set<StringRef> Names;
  std::visit(
      [&](const auto &Kind) {
        for (const LaunchReport &Each : Kind.Launches)
          Names.insert(Each.Result.Bound == Boundedness::Unknown
                           ? "unknown"
                           : nameOf(Each.lowestRoof().Name));
      },
      Kernel);
  return Names;
}

static std::vector<Row> rowsOfKernel(const AnyKernel &Kernel, bool IsMeasured) {
  if (IsMeasured)
    return {timesOf(std::get<MeasuredKernel>(Kernel))};
  KernelReport Static = withoutTimes(Kernel);
  std::vector<Row> Rows;
  Rows.reserve(Static.Launches.size());
  for (const LaunchReport &Launch : Static.Launches)
    Rows.push_back(summaryOf(Static, Launch));
  return Rows;
}

static void writeKernelTable(ArrayRef<RankedKernel> Kernels, bool IsMeasured,
                             Markup &Page) {
  Row Header = IsMeasured
                   ? timesHeader(std::get<MeasuredKernel>(*Kernels[0].Kernel))
                   : summaryHeader();
  Header.emplace_back("findings");
  Page.header(Header);
  for (auto [Place, Each] : enumerate(Kernels))
    for (const Row &Cells : rowsOfKernel(*Each.Kernel, IsMeasured)) {
      Page.Out << "<tr data-of=\"k" << Each.Number
               << (Place < KernelsShown ? "\"><td>" : "\" hidden><td>");
      Page.link(Each.Number, Cells[0]);
      for (const std::string &Cell : drop_begin(Cells))
        Page.element("td", Cell);
      Page.element("td", join(rulesOf(Each.info()), ", "));
      Page.Out << "</tr>\n";
    }
}

void writeKernelList(ArrayRef<RankedKernel> Kernels, bool IsMeasured,
                     SourceText &Sources, Markup &Page) {
  constexpr size_t MostOpen = 3;
  Page.Out << R"(<div class="kernels" data-shown=")" << KernelsShown
           << "\"><h2>Kernels</h2>" << FilterForm
           << R"(<div class="wide tall"><table class="sortable">)";
  writeKernelTable(Kernels, IsMeasured, Page);
  Page.Out << "</table></div>\n";
  for (auto [Place, Each] : enumerate(Kernels)) {
    const KernelInfo &Info = Each.info();
    Page.Out << R"(<details class="kernel" id="k)" << Each.Number
             << "\" data-limiter=\"" << join(limitersOf(*Each.Kernel), " ")
             << "\" data-rules=\"" << escaped(join(rulesOf(Info), " ")) << '"'
             << (Place < MostOpen       ? " open"
                 : Place < KernelsShown ? ""
                                        : " hidden")
             << "><summary>";
    Page.element("h3", Info.shortName());
    Page.element("span class=\"quiet\"", shortPath(Info.Where.str()));
    Page.Out << "</summary>";
    writeKernel(*Each.Kernel, Sources, Page);
    Page.Out << "</details>\n";
  }
  Page.Out << "</div>\n";
}

} // namespace roofline
