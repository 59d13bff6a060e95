#include "plugin/editor/Preamble.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace roofline {
namespace {

struct Directive {
  StringRef Name, Operand;
  size_t End;
  /// The conditionals that are open after it.
  int Depth;
};

std::vector<Directive> leadingDirectives(const std::string &Text,
                                         const LangOptions &Language) {
  Lexer Raw(SourceLocation(), Language, Text.data(), Text.data(),
            Text.data() + Text.size());
  std::vector<Directive> Found;
  Token Next;
  int Depth = 0;
  for (Raw.LexFromRawLexer(Next); Next.is(tok::hash);
       Raw.LexFromRawLexer(Next)) {
    Raw.setParsingPreprocessorDirective(true);
    auto NextWord = [&] {
      if (!Next.is(tok::eod))
        Raw.LexFromRawLexer(Next);
      return Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    };
    StringRef Name = NextWord(), Operand = NextWord();
    while (!Next.isOneOf(tok::eod, tok::eof))
      Raw.LexFromRawLexer(Next);
    Depth += Name.starts_with("if") - (Name == "endif");
    Found.push_back({Name, Operand, Raw.getCurrentBufferOffset(), Depth});
  }
  return Found;
}

} // namespace

StringRef preambleOf(const std::string &Text, const LangOptions &Language) {
  std::vector<Directive> All = leadingDirectives(Text, Language);
  bool IsGuarded =
      All.size() > 1 && All[0].Name == "ifndef" && All[1].Name == "define" &&
      All[0].Operand == All[1].Operand &&
      !All[0].Operand.starts_with("__CUDA") &&
      llvm::none_of(All, [](const Directive &Each) { return Each.Depth == 0; });
  constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";
  size_t End = Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
  bool HasIncluded = false;
  for (const Directive &Each : All) {
    HasIncluded |= Each.Name.starts_with("include");
    if (HasIncluded && Each.Depth == (IsGuarded ? 1 : 0) &&
        Text[Each.End - 1] == '\n') {
      End = Each.End;
      HasIncluded = false;
    }
  }
  return StringRef(Text).take_front(End);
}

} // namespace roofline
