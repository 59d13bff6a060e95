#include "tools/check/Views.h"

#include "model/gate/Gate.h"
#include "model/gate/Regressions.h"
#include "support/Rank.h"
#include "support/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

static std::string counted(size_t Count, StringRef Noun) {
  return utostr(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

std::string gateSummary(const GateReport &Whole) {
  const GateOutcome &Gate = Whole.Outcome;
  Coverage Seen = coverageOf(Whole);
  size_t Failures = count_if(Gate.Issues, [](const GateIssue &I) {
    return I.Level == Severity::Failure;
  });
  std::string Text =
      Failures != 0 ? "failed with " + counted(Failures, "failure")
      : Gate.Passes && Seen.Judged == 0 ? "found nothing to judge"
      : Gate.Passes                     ? "passed"
                                        : "could not finish";
  Text += ": " + counted(Whole.first().Kernels.size(), "kernel") + " in " +
          counted(Whole.Scope.Files.size(), "file") + " on " +
          join(map_range(Whole.Gpus, [](const auto &On) { return On.GpuName; }),
               ", ");
  if (!Whole.Problems.empty())
    Text += ", and " + counted(Whole.Problems.size(), "error");
  if (any_of(Gate.Issues,
             [](const GateIssue &I) { return I.Rule == OtherModelRule; }))
    Text += ", not fully compared";
  Text += Gate.BaselinePath.empty() ? ", with no baseline" : "";
  Text +=
      formatv("; {0} judged ({1} at guessed sizes), {2} unknown, {3} skipped",
              Seen.Judged, Seen.Guessed, Seen.Unknown, Seen.Skipped);
  if (Seen.LaunchesLeftOut != 0)
    Text += formatv(", and {0} of the launches left out", Seen.LaunchesLeftOut);
  return Text;
}

static std::string describeChange(const Change &Moved) {
  if (!Moved.After || !Moved.Before)
    return "";
  if (*Moved.Before == 0)
    return "new";
  double Share = *Moved.After / *Moved.Before - 1;
  return (Share > 0 ? "+" : "-") + rounded(100 * std::abs(Share)) + "%";
}

std::vector<const Change *> changesInOrder(const GateReport &Whole) {
  std::set<StringRef> Failing;
  for (const Change &Moved : Whole.Outcome.Changes)
    if (Moved.Fails)
      Failing.insert(Moved.Kernel);
  std::vector<const Change *> All;
  append_range(All, make_pointer_range(Whole.Outcome.Changes));
  rankBy(All,
         [&](const Change *Each) { return Failing.contains(Each->Kernel); });
  return All;
}

std::vector<Row> changeRows(const GateReport &Whole) {
  if (Whole.Outcome.Changes.empty())
    return {};
  std::vector<Row> Rows{
      {"kernel", "launch", "figure", "before", "after", "change", "verdict"}};
  for (const Change *Moved : changesInOrder(Whole))
    Rows.push_back({Moved->Kernel +
                        (Whole.Gpus.size() == 1 ? "" : " on " + Moved->GpuName),
                    Moved->Launch, describeFigure(Moved->Figure),
                    describeValue(Moved->Figure, Moved->Before),
                    describeValue(Moved->Figure, Moved->After),
                    describeChange(*Moved), Moved->Fails ? "fails" : ""});
  return Rows;
}

std::vector<const GateIssue *> newIssues(const GateReport &Whole) {
  std::vector<const GateIssue *> Issues;
  for (Severity Level :
       {Severity::Failure, Severity::Warning, Severity::Notice})
    for (const GateIssue &Each : Whole.Outcome.Issues)
      if (Each.Level == Level)
        Issues.push_back(&Each);
  return Issues;
}

void printGateText(const GateReport &Whole, raw_ostream &Out) {
  auto Say = [&](const Location &Where, StringRef Kind,
                 const std::string &Message) {
    Out << printable((Where.File.empty() ? "" : Where.str() + ": ") +
                     Kind.str() + ": " + Message)
        << '\n';
  };
  std::vector<const GateIssue *> Issues = newIssues(Whole);
  // The worst come last, where a log ends.
  for (Severity Level :
       {Severity::Notice, Severity::Warning, Severity::Failure})
    for (const GateIssue *Each : Issues) {
      if (Each->Level != Level)
        continue;
      Say(Each->Where,
          Level == Severity::Failure   ? "error"
          : Level == Severity::Warning ? "warning"
                                       : "remark",
          Each->Message + " [" + Each->Rule + "]");
      if (Level != Severity::Failure)
        continue;
      for (const Note &Detail : Each->Notes)
        Say(Detail.Where, "note", Detail.Message);
      for (const Fix &Edit : Each->Fixes)
        Say(Edit.Begin, "fix", "write " + Edit.Text);
    }
  std::vector<Row> Rows = changeRows(Whole);
  if (!Rows.empty())
    printTable(Rows, "lllrrrl", Out << (Issues.empty() ? "" : "\n"));
  Out << (Issues.empty() && Rows.empty() ? "" : "\n") << "roofline check "
      << printable(gateSummary(Whole)) << '\n';
  if (any_of(Issues, [](const GateIssue *I) {
        return I->Level == Severity::Failure && canBeAccepted(I->Rule);
      }))
    Out << "If that is intended, --update-baseline accepts it.\n";
}

} // namespace roofline
