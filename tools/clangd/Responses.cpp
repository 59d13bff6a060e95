#include "tools/clangd/Responses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace roofline {

const json::Value &member(const json::Value &Of, StringRef Path) {
  static const json::Value Null = nullptr;
  const json::Value *At = &Of;
  for (StringRef Key : split(Path, '.')) {
    const json::Object *Fields = At->getAsObject();
    At = Fields ? Fields->get(Key) : nullptr;
    if (!At)
      return Null;
  }
  return *At;
}

Features featuresOf(const json::Value &Parameters, const json::Value &Result) {
  auto Has = [&](StringRef Path) {
    const json::Value &Found = member(member(Parameters, "capabilities"), Path);
    return Found != nullptr && Found != false;
  };
  // The second is clangd's older extension.
  StringRef Units =
      member(Result, "capabilities.positionEncoding")
          .getAsString()
          .value_or(
              member(Result, "offsetEncoding").getAsString().value_or(""));
  const json::Array *Formats =
      member(Parameters, "capabilities.textDocument.hover.contentFormat")
          .getAsArray();
  return {.Units = StringSwitch<Encoding>(Units)
                       .Case("utf-8", Encoding::Utf8)
                       .Case("utf-32", Encoding::Utf32)
                       .Default(Encoding::Utf16),
          .RelatedInformation =
              Has("textDocument.publishDiagnostics.relatedInformation"),
          .ActionLiterals =
              Has("textDocument.codeAction.codeActionLiteralSupport"),
          .Lenses = Has("textDocument.codeLens"),
          .LensRefresh = Has("workspace.codeLens.refreshSupport"),
          .HintRefresh = Has("workspace.inlayHint.refreshSupport"),
          .MarkdownHover =
              Formats && !Formats->empty() && Formats->front() == "markdown"};
}

bool isAmended(StringRef Method) {
  return Method.consume_front("textDocument/") &&
         is_contained({"hover", "codeAction", "codeLens", "inlayHint"}, Method);
}

static bool addToHover(const std::string &Text, const Features &Editor,
                       json::Value &Result) {
  if (Text.empty())
    return false;
  StringRef Kind =
      member(Result, "contents.kind")
          .getAsString()
          .value_or(Editor.MarkdownHover ? "markdown" : "plaintext");
  std::string Whole =
      member(Result, "contents.value").getAsString().value_or("").str();
  if (!Whole.empty())
    Whole += Kind == "markdown" ? "\n\n---\n" : "\n\n";
  // No line starts with the user's text, so none can close the block.
  Whole += Kind == "markdown" ? "```text\n" + Text + "```" : Text;
  json::Object Contents{{"kind", Kind.str()}, {"value", std::move(Whole)}};
  if (!Result.getAsObject())
    Result = json::Object();
  (*Result.getAsObject())["contents"] = std::move(Contents);
  return true;
}

static bool wantsQuickFixes(const json::Value &Request) {
  const json::Array *Kinds =
      member(Request, "params.context.only").getAsArray();
  return !Kinds || Kinds->empty() || is_contained(*Kinds, "quickfix") ||
         is_contained(*Kinds, "");
}

bool amend(const json::Value &Request, Results &Ours, const Features &Editor,
           json::Value &Result) {
  const json::Value &Method = member(Request, "method");
  json::Path::Root Ignored;
  if (lsp::Position At; Method == "textDocument/hover")
    return fromJSON(member(Request, "params.position"), At, Ignored) &&
           addToHover(Ours.hoverText(At), Editor, Result);

  json::Array Extra;
  lsp::Range Within;
  if (Method == "textDocument/codeLens")
    Extra = Ours.lenses();
  else if (!fromJSON(member(Request, "params.range"), Within, Ignored))
    return false;
  else if (Method == "textDocument/inlayHint" && !Editor.Lenses)
    Extra = Ours.hints(Within);
  else if (Method == "textDocument/codeAction" && wantsQuickFixes(Request))
    Extra = Ours.actions(Within);
  if (Extra.empty())
    return false;
  if (!Result.getAsArray())
    Result = json::Array();
  for (json::Value &Each : Extra)
    Result.getAsArray()->push_back(std::move(Each));
  return true;
}

} // namespace roofline
