#include "tools/Table.h"

#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace roofline {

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
    Out << StringRef(Line).rtrim() << '\n';
  }
}

} // namespace roofline
