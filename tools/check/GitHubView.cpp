#include "tools/check/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

static std::string percentEncoded(StringRef Text, StringRef Special) {
  std::string Result;
  for (char C : printable(Text))
    Result += Special.contains(C) ? "%" + toHex(static_cast<uint8_t>(C))
                                  : std::string(1, C);
  return Result;
}

static void annotate(StringRef Kind, StringRef Title, const Note &What,
                     ArrayRef<Note> Details, raw_ostream &Out) {
  constexpr StringRef InProperty = "%:,", InMessage = "%";
  Out << "::" << Kind << ' ';
  if (!What.Where.File.empty())
    Out << "file=" << percentEncoded(What.Where.File, InProperty) << ',';
  if (What.Where.Line != 0)
    Out << "line=" << What.Where.Line
        << ",col=" << std::max(What.Where.Column, 1U) << ',';
  Out << "title=" << percentEncoded(Title, InProperty)
      << "::" << percentEncoded(What.Message, InMessage);
  for (const Note &Detail : Details)
    Out << "%0A"
        << percentEncoded(InputError(Detail.Where, Detail.Message).message(),
                          InMessage);
  Out << '\n';
}

void printGateAnnotations(const GateReport &Whole, raw_ostream &Out) {
  for (const Note &Problem : Whole.Problems)
    annotate("error", "roofline", Problem, {}, Out);
  for (const GateIssue *Each : newIssues(Whole))
    annotate(Each->Level == Severity::Failure   ? "error"
             : Each->Level == Severity::Warning ? "warning"
                                                : "notice",
             Each->Rule, {Each->Where, Each->Message}, Each->Notes, Out);
  annotate("notice", "roofline check", {{}, gateSummary(Whole)}, {}, Out);
}

} // namespace roofline
