#include "tools/clangd/Results.h"

#include "model/rules/Rules.h"
#include "tools/Table.h"
#include "tools/accept/Comment.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

json::Array Results::actions(const lsp::Range &Within) {
  json::Array All;
  for (const Shown &Each : Findings) {
    if (int Line = positionOf(Each.At).line;
        Line < Within.start.line || Line > Within.end.line)
      continue;
    std::vector<Fix> Edits = Each.What->Fixes;
    std::string Title = "Keep this arithmetic in float";
    if (Each.What->Rule == MemoryBoundRule) {
      Edits = {commentAbove(
          Each.At, ExpectMemory, [&](size_t Line) { return File->line(Line); },
          File->lineEnding())};
      Title =
          "Add '// roofline: expect=memory' to '" +
          printable(Each.Kernel->Captures.empty() ? Each.Kernel->Name
                                                  : Each.Kernel->shortName()) +
          "'";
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
