#include "tools/clangd/Results.h"

#include "model/rules/Rules.h"
#include "tools/Table.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

/// Of the declaration whose name is on \p Line; both count from 0.
static size_t firstLineOf(const Document &File, size_t Line) {
  for (; Line > 0; --Line) {
    StringRef Above = File.line(Line - 1).trim();
    bool IsMacroCall = Above.ends_with(")") && !Above.contains("__") &&
                       !Above.contains("requires");
    if (Above.empty() || Above.starts_with("#") || Above.starts_with("//") ||
        Above.ends_with("*/") || IsMacroCall ||
        Above.find_first_of(";{}") != StringRef::npos ||
        (Line > 1 && File.line(Line - 2).ends_with("\\")))
      break;
  }
  return Line;
}

static Fix expectation(const Document &File, const Location &Kernel) {
  size_t First = firstLineOf(File, Kernel.Line - 1);
  StringRef Line = File.line(First);
  Location At{Kernel.File, static_cast<unsigned>(First + 1), 1};
  // The comment would also reach an earlier declaration on the same line.
  if (size_t End = Line.take_front(Kernel.Column).find_last_of(";{}");
      At.Line == Kernel.Line && End != StringRef::npos) {
    At.Column = End + 2;
    return {At, At, " /* roofline: expect=memory */"};
  }
  return {At, At,
          (Line.take_while(isSpace) + "// roofline: expect=memory" +
           File.lineEnding())
              .str()};
}

json::Array Results::actions(const lsp::Range &Within) {
  json::Array All;
  for (const Shown &Each : Findings) {
    if (int Line = positionOf(Each.At).line;
        Line < Within.start.line || Line > Within.end.line)
      continue;
    std::vector<Fix> Edits = Each.What->Fixes;
    std::string Title = "Keep this arithmetic in float";
    if (Each.What->Rule == MemoryBoundRule) {
      Edits = {expectation(*File, Each.At)};
      Title = "Add '// roofline: expect=memory' to '" +
              printable(Each.Kernel->Name) + "'";
    } else if (Edits.size() == 1) {
      Title += ": write " + printable(Edits[0].Text);
    }
    // A header may have changed since, with no new version of this document.
    if (Edits.empty() ||
        !all_of(Edits, [&](const Fix &Edit) { return isHere(Edit.Begin); }))
      continue;

    json::Array Changes;
    for (const Fix &Edit : Edits)
      Changes.push_back(lsp::TextEdit{
          {positionOf(Edit.Begin), positionOf(Edit.End)}, Edit.Text});
    json::Value Edit = json::Object{
        {"changes", json::Object{{File->Uri, std::move(Changes)}}}};
    if (Editor.ActionLiterals)
      All.push_back(
          json::Object{{"title", Title},
                       {"kind", "quickfix"},
                       {"diagnostics", json::Array{diagnosticOf(Each)}},
                       {"edit", Edit}});
    else
      All.push_back(json::Object{{"title", Title},
                                 {"command", "clangd.applyFix"},
                                 {"arguments", json::Array{Edit}}});
  }
  return All;
}

} // namespace roofline
