#include "tools/html/Listing.h"

#include "support/Paths.h"
#include "support/Units.h"
#include "tools/html/Escape.h"

using namespace llvm;

namespace roofline {
namespace {

struct LineNotes {
  Integer Flops, GlobalBytes, SharedBytes;
  std::vector<std::string> Remarks;
};
using FileNotes = std::map<unsigned, LineNotes>;

std::map<std::string, FileNotes> annotate(const KernelInfo &Kernel,
                                          const LaunchReport &Launch) {
  std::map<std::string, FileNotes> ByFile;
  auto At = [&](const Location &Where) -> LineNotes & {
    return ByFile[Where.File][Where.Line];
  };
  At(Kernel.Where);
  for (const LineCost &Cost : Launch.Detail->Lines) {
    LineNotes &Line = At(Cost.Where);
    Line.Flops += total(Cost.Flops);
    Line.GlobalBytes += Cost.GlobalBytes;
    Line.SharedBytes += Cost.SharedBytes;
    At(Cost.CalledFrom);
  }
  for (const Finding &Found : Kernel.Findings)
    At(Found.Where).Remarks.push_back(Found.Message + " [" + Found.Rule + "]");
  for (const Assumption &Guess : Launch.Work.Assumptions)
    if (Guess.Why != Assumption::Size)
      At(Guess.Where).Remarks.push_back("assumed: " + Guess.Message);
  ByFile.erase("");
  return ByFile;
}

/// The annotated lines, short gaps between them, and the braces that follow.
std::set<unsigned> linesToShow(const FileNotes &Marked,
                               ArrayRef<StringRef> Text) {
  constexpr unsigned ShortGap = 12;
  std::set<unsigned> Shown;
  for (unsigned Line : make_first_range(Marked)) {
    if (Line == 0 || Line > Text.size())
      continue;
    unsigned From = !Shown.empty() && Line <= *Shown.rbegin() + ShortGap
                        ? *Shown.rbegin()
                        : Line;
    for (; From < Line; ++From)
      Shown.insert(From);
    Shown.insert(Line);
    for (; Line < Text.size() && Text[Line].trim() == "}"; ++Line)
      Shown.insert(Line + 1);
  }
  return Shown;
}

void writeCell(const Integer &Count, const Integer &Whole, StringRef Unit,
               raw_ostream &Out) {
  if (Count == 0)
    Out << "<td></td>";
  else
    Out << "<td class=\"cost\" style=\"--share:"
        << rounded(100 * ratio(Count, Whole)) << "%\">" << amount(Count, Unit)
        << "</td>";
}

std::string withoutTabs(StringRef Line) {
  constexpr size_t TabStop = 4, Longest = 400;
  std::string Text;
  for (char C : Line.take_front(Longest))
    Text.append(C == '\t' ? TabStop - Text.size() % TabStop : 1,
                C == '\t' ? ' ' : C);
  return Text;
}

} // namespace

void writeListing(const KernelInfo &Kernel, const LaunchReport &Launch,
                  SourceText &Sources, raw_ostream &Out) {
  const Counts &Work = Launch.Work;
  for (auto &[Path, Marked] : annotate(Kernel, Launch)) {
    ArrayRef<StringRef> Text = Sources.linesOf(Path);
    if (Text.empty()) {
      Out << "<p>" << escaped(shortPath(Path)) << " cannot be read.</p>\n";
      continue;
    }
    Out << "<div class=\"wide\"><table "
           "class=\"listing\"><tr><th>FLOPs</th><th>global</th>"
           "<th>shared</th><th></th><th>"
        << escaped(shortPath(Path)) << "</th></tr>\n";
    unsigned Last = 0;
    for (unsigned Line : linesToShow(Marked, Text)) {
      const LineNotes &Here = Marked[Line];
      Out << (Last != 0 && Line != Last + 1 ? "<tr class=\"gap\">" : "<tr>");
      writeCell(Here.Flops, total(Work.Flops), "", Out);
      writeCell(Here.GlobalBytes, Work.Bytes[RequestedBytes].total(), "B", Out);
      writeCell(Here.SharedBytes, Work.Bytes[SharedBytes].total(), "B", Out);
      Out << "<td class=\"line\">" << Line << "</td><td><code>"
          << escaped(withoutTabs(Text[Line - 1].rtrim())) << "</code>";
      for (const std::string &Remark : Here.Remarks)
        Out << "<p class=\"remark\">" << escaped(Remark) << "</p>";
      Out << "</td></tr>\n";
      Last = Line;
    }
    Out << "</table></div>\n";
  }
}

} // namespace roofline
