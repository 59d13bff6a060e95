#include "tools/import/Csv.h"

using namespace llvm;

namespace roofline {

CsvSplitter::CsvSplitter() { csv_init(&Parser, CSV_REPALL_NL); }
CsvSplitter::~CsvSplitter() { csv_free(&Parser); }

bool CsvSplitter::begin(StringRef Line, char Delimiter) {
  csv_fini(&Parser, nullptr, nullptr, nullptr);
  csv_set_delim(&Parser, Delimiter);
  Used = 0;
  return resume(Line);
}

bool CsvSplitter::resume(StringRef Line) {
  auto OnCell = [](void *Text, size_t Size, void *Data) {
    auto &Self = *static_cast<CsvSplitter *>(Data);
    if (Self.Used == Self.Cells.size())
      Self.Cells.emplace_back();
    Self.Cells[Self.Used++] = StringRef(static_cast<char *>(Text), Size).trim();
  };
  auto OnEnd = [](int, void *Data) {
    static_cast<CsvSplitter *>(Data)->IsComplete = true;
  };
  // The library grows a cell's buffer by this much at a time.
  csv_set_blk_size(&Parser, Line.size() + csv_get_buffer_size(&Parser) + 1);
  IsComplete = false;
  for (StringRef Part : {Line, StringRef("\n")})
    csv_parse(&Parser, Part.data(), Part.size(), OnCell, OnEnd, this);
  return IsComplete;
}

} // namespace roofline
