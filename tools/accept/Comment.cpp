#include "tools/accept/Comment.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

/// Of the declaration or statement that goes on in line \p Last.
static size_t firstLineOf(size_t Last, LineOf Line) {
  for (; Last > 0; --Last) {
    StringRef Above = Line(Last - 1).trim();
    bool IsMacroCall = Above.ends_with(")") && !Above.contains("__") &&
                       !Above.contains("requires");
    if (Above.empty() || Above.starts_with("#") || Above.contains("//") ||
        Above.ends_with("*/") || IsMacroCall ||
        Above.find_first_of(";{}") != StringRef::npos || Above.ends_with(":") ||
        (Last > 1 && Line(Last - 2).ends_with("\\")))
      break;
  }
  return Last;
}

Fix commentAbove(const Location &Kernel, StringRef Text, LineOf Line,
                 StringRef LineEnding) {
  size_t First = firstLineOf(Kernel.Line - 1, Line);
  Location At{Kernel.File, static_cast<unsigned>(First + 1), 1};
  StringRef Before = Line(Kernel.Line - 1).take_front(Kernel.Column - 1);
  // The comment would also reach an earlier kernel on the same line. Braces in
  // parentheses are part of this statement.
  size_t Start = 0;
  int Depth = 0;
  for (auto [Index, C] : enumerate(Before)) {
    Depth += (C == '(' ? 1 : 0) - (C == ')' ? 1 : 0);
    if (C == ';' || (Depth <= 0 && (C == '{' || C == '}')))
      Start = Index + 1;
  }
  if (Start != 0) {
    At = {Kernel.File, Kernel.Line, static_cast<unsigned>(Start + 1)};
    return {At, At, (" /* roofline: " + Text + " */").str()};
  }
  return {
      At, At,
      (Line(First).take_while(isSpace) + "// roofline: " + Text + LineEnding)
          .str()};
}

} // namespace roofline
