#include "tools/html/GateView.h"

#include "tools/check/Views.h"
#include "tools/html/KernelView.h"

using namespace llvm;

namespace roofline {

/// By GPU and display name; nothing for namesakes.
using KernelNumbers =
    std::map<std::pair<StringRef, StringRef>, std::optional<size_t>>;

static KernelNumbers numbersOf(const GateReport &Whole) {
  KernelNumbers Numbers;
  size_t Next = 0;
  for (const auto &OnGpu : Whole.Gpus)
    for (const KernelReport &Kernel : OnGpu.Kernels)
      if (auto [Entry, IsNew] =
              Numbers.try_emplace({OnGpu.GpuName, Kernel.DisplayName}, Next++);
          !IsNew)
        Entry->second.reset();
  return Numbers;
}

static void writeChange(const Change &Moved, const Row &Cells,
                        std::optional<size_t> Kernel, Markup &Page) {
  Page.within("td", [&] {
    if (Kernel)
      Page.link(*Kernel, Cells[0]);
    else
      Page.text(Cells[0]);
  });
  for (const std::string &Cell : drop_begin(Cells))
    Page.element("td", Cell);
  double Before = Moved.Before.value_or(0), After = Moved.After.value_or(0),
         Longer = std::max(Before, After);
  Page.within("td", [&] {
    if (Longer > 0 && Moved.Before && Moved.After) {
      Page.bar(Before / Longer);
      Page.bar(After / Longer, Moved.Fails ? "worse" : "g0");
    }
  });
}

void writeGate(const GateReport &Whole, Markup &Page) {
  std::string Summary = gateSummary(Whole);
  auto [Verdict, Scope] = StringRef(Summary).split(": ");
  Page.element(Whole.Outcome.Passes ? "h1" : "h1 class=\"failed\"",
               "roofline check " + Verdict);
  Page.element("p class=\"quiet\"", Scope);
  if (!Whole.Outcome.Changes.empty()) {
    KernelNumbers Numbers = numbersOf(Whole);
    std::vector<Row> Rows = changeRows(Whole);
    Rows[0].emplace_back("before and after");
    Page.Out
        << R"(<h2>Before and after</h2><div class="wide tall"><table class="changes">)";
    Page.header(Rows[0]);
    for (auto [Moved, Cells] : zip(changesInOrder(Whole), drop_begin(Rows))) {
      Page.Out << (Moved->Fails ? "<tr class=\"failed\">" : "<tr>");
      writeChange(*Moved, Cells, Numbers[{Moved->GpuName, Moved->Kernel}],
                  Page);
      Page.Out << "</tr>\n";
    }
    Page.Out << "</table></div>\n";
  }
  std::vector<const GateIssue *> Issues = newIssues(Whole);
  if (Issues.empty())
    return;
  Page.element("h2", "Issues");
  Page.within("div class=\"issues tall\"", [&] {
    for (const GateIssue *Each : Issues)
      writeFinding(*Each,
                   SeverityNames[static_cast<size_t>(Each->Level)].str() +
                       ", " + Each->Rule,
                   Page);
  });
}

} // namespace roofline
