#include "tools/import/Csv.h"

using namespace llvm;

namespace roofline {

bool CsvSplitter::begin(StringRef Line, char Between) {
  Delimiter = Between;
  IsInQuotes = false;
  Used = 0;
  return resume(Line);
}

bool CsvSplitter::resume(StringRef Line) {
  StringRef Blanks = Delimiter == '\t' ? " \r" : " \t\r";
  do {
    if (!IsInQuotes) {
      Cell.clear();
      Line = Line.ltrim(Blanks);
      IsInQuotes = Line.consume_front("\"");
    }
    while (IsInQuotes) {
      size_t Quote = Line.find('"');
      Cell += Line.take_front(Quote);
      if (Quote == StringRef::npos) {
        Cell += '\n';
        return false;
      }
      Line = Line.drop_front(Quote + 1);
      // A quote that is neither doubled nor the cell's end stands for itself.
      StringRef Next = Line.ltrim(Blanks);
      IsInQuotes = Line.consume_front("\"") ||
                   (!Next.empty() && Next.front() != Delimiter);
      if (IsInQuotes)
        Cell += '"';
    }
    StringRef Rest = Line.take_front(Line.find(Delimiter));
    Line = Line.drop_front(Rest.size());
    if (Used == Cells.size())
      Cells.emplace_back();
    Cells[Used++] = StringRef(Cell += Rest).trim();
  } while (Line.consume_front(StringRef(&Delimiter, 1)));
  return true;
}

} // namespace roofline
