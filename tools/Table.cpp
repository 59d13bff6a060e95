#include "tools/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace roofline {

std::string printable(StringRef Text) {
  std::string Clean = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  std::ranges::replace_if(
      Clean, [](char C) { return isASCII(C) && !isPrint(C); }, ' ');
  return Clean;
}

static size_t widthOf(StringRef Cell) {
  int Columns = sys::unicode::columnWidthUTF8(Cell);
  return Columns < 0 ? Cell.size() : Columns;
}

void printTable(ArrayRef<Row> Rows, StringRef Alignment, raw_ostream &Out) {
  std::vector<size_t> Widths(Alignment.size());
  for (const Row &Cells : Rows)
    for (auto [Width, Cell] : zip(Widths, Cells))
      Width = std::max(Width, widthOf(Cell));
  for (const Row &Cells : Rows) {
    std::string Line;
    for (auto [Width, Side, Cell] : zip(Widths, Alignment, Cells)) {
      std::string Padding(Width - widthOf(Cell), ' ');
      Line += (Side == 'r' ? Padding + Cell : Cell + Padding) + "  ";
    }
    Out << printable(StringRef(Line).rtrim()) << '\n';
  }
}

} // namespace roofline
