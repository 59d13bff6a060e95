#include "tools/SourceText.h"

#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace roofline {

ArrayRef<StringRef> SourceText::linesOf(const std::string &Path) {
  auto [Entry, IsNew] = Files.try_emplace(Path);
  if (IsNew)
    if (auto Text = MemoryBuffer::getFile(Path)) {
      Entry->second.Text = std::move(*Text);
      Entry->second.Text->getBuffer().split(Entry->second.Lines, '\n');
    }
  return Entry->second.Lines;
}

unsigned SourceText::utf16Offset(const Location &Where) {
  unsigned Bytes = std::max(Where.Column, 1U) - 1;
  ArrayRef<StringRef> Lines = linesOf(Where.File);
  if (Where.Line == 0 || Where.Line > Lines.size())
    return Bytes;
  StringRef Before = Lines[Where.Line - 1].take_front(Bytes);
  Before.consume_front("\xEF\xBB\xBF");
  SmallVector<UTF16> Units;
  return convertUTF8ToUTF16String(Before, Units) ? Units.size() : Bytes;
}

} // namespace roofline
