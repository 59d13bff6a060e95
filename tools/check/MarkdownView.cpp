#include "tools/check/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

/// A comment on a pull request holds 65,536 characters.
constexpr size_t MostRows = 100, MostIssues = 50, LongestText = 400;

static std::string escaped(StringRef Text) {
  std::string Result;
  for (char C : printable(Text.take_front(LongestText))) {
    // Entities also keep a forge from linking mentions and numbers.
    if (StringRef("<>&@#").contains(C))
      Result.append(C == '<'   ? "&lt;"
                    : C == '>' ? "&gt;"
                    : C == '&' ? "&amp;"
                               : std::string(1, C) + "&#8203;");
    else
      Result.append(StringRef("\\`*_[]|~$!").contains(C) ? "\\" : "")
          .push_back(C);
  }
  return Result;
}

static void printItem(StringRef Kind, const Location &Where,
                      const std::string &Message, raw_ostream &Out) {
  Out << "- **" << Kind << "** "
      << escaped(Where.File.empty() ? Message : Where.str() + ": " + Message)
      << '\n';
}

void printGateMarkdown(const GateReport &Whole, raw_ostream &Out) {
  Out << "### roofline check " << escaped(gateSummary(Whole)) << "\n\n";
  std::vector<Row> Rows = changeRows(Whole);
  for (auto [Index, Cells] : enumerate(ArrayRef(Rows).take_front(MostRows + 1)))
    Out << "| " << join(map_range(Cells, escaped), " | ") << " |\n"
        << (Index == 0 ? "|---|---|---|--:|--:|--:|---|\n" : "");
  if (Rows.size() > MostRows + 1)
    Out << "\nAnd " << Rows.size() - MostRows - 1 << " more changes.\n";
  Out << (Rows.empty() ? "" : "\n");

  for (const Note &Problem : ArrayRef(Whole.Problems).take_front(MostIssues))
    printItem("error", Problem.Where, Problem.Message, Out);
  std::vector<const GateIssue *> Issues = newIssues(Whole);
  for (const GateIssue *Each : ArrayRef(Issues).take_front(MostIssues))
    printItem(SeverityNames[static_cast<size_t>(Each->Level)], Each->Where,
              Each->Message + " (" + Each->Rule + ")", Out);
  if (Issues.size() > MostIssues)
    Out << "- and " << Issues.size() - MostIssues << " more\n";
}

} // namespace roofline
