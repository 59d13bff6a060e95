#include "plugin/Comments.h"

#include "plugin/Places.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace roofline {

static Lexer lexerAfter(SourceLocation At, const ASTContext &Ast) {
  const SourceManager &Sources = Ast.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(At);
  StringRef Text = Sources.getBufferData(File);
  return {Sources.getLocForStartOfFile(File), Ast.getLangOpts(), Text.begin(),
          Text.begin() + Offset, Text.end()};
}

static unsigned endOfNextHead(SourceLocation From, const ASTContext &Ast) {
  Lexer Raw = lexerAfter(From, Ast);
  Token Next;
  do
    Raw.LexFromRawLexer(Next);
  while (!Next.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof));
  return Ast.getSourceManager().getFileOffset(Next.getLocation());
}

static unsigned endOfNextStatement(SourceLocation From, const ASTContext &Ast) {
  Lexer Raw = lexerAfter(From, Ast);
  Token Next;
  Raw.LexFromRawLexer(Next);
  for (bool HasEnded = false, IsFirstLine = true;
       Next.isNot(tok::eof) && (!HasEnded || IsFirstLine);) {
    HasEnded |= Next.is(tok::semi);
    Raw.LexFromRawLexer(Next);
    IsFirstLine &= !Next.isAtStartOfLine();
  }
  return Ast.getSourceManager().getFileOffset(Next.getLocation());
}

/// The comment's own line if code stands before it, otherwise the next with
/// code.
static Location statementLine(SourceRange Comment, const ASTContext &Ast) {
  const SourceManager &Sources = Ast.getSourceManager();
  Location Line = placeOf(Sources, Comment.getBegin());
  unsigned Indent = Sources.getSpellingColumnNumber(Comment.getBegin()) - 1;
  if (StringRef(Sources.getCharacterData(Comment.getBegin()) - Indent, Indent)
          .trim()
          .empty()) {
    Lexer Raw = lexerAfter(Comment.getEnd(), Ast);
    Token Next;
    for (unsigned Directive = 0; !Raw.LexFromRawLexer(Next);) {
      Line = placeOf(Sources, Next.getLocation());
      if (Next.is(tok::hash))
        Directive = Line.Line;
      if (Line.Line != Directive)
        break;
    }
  }
  Line.Column = 0;
  return Line;
}

Comments::Comments(ArrayRef<SourceRange> Found,
                   ArrayRef<const FunctionDecl *> Kernels,
                   const ASTContext &Ast)
    : Ast(Ast) {
  const SourceManager &Sources = Ast.getSourceManager();
  std::set<Location> Seen;
  for (SourceRange Comment : Found) {
    StringRef Whole = Lexer::getSourceText(
        CharSourceRange::getCharRange(Comment), Sources, Ast.getLangOpts());
    StringRef Text = annotationText(Whole).value_or(Whole);
    Location Where =
        placeOf(Sources, Comment.getBegin().getLocWithOffset(
                             static_cast<int>(Text.data() - Whole.data())));
    llvm::Expected<Annotation> Parsed = parseAnnotation(Text, Where);
    if (!Parsed) {
      // A header without a guard is read more than once.
      if (Seen.insert(Where).second)
        appendProblems(Parsed.takeError(), Malformed);
      else
        consumeError(Parsed.takeError());
      continue;
    }
    if (const DataHint &New = Parsed->ForStatement; !New.empty()) {
      DataHint &Hint = Hints[statementLine(Comment, Ast)];
      Hint = {New.Trips ? New.Trips : Hint.Trips,
              New.Probability ? New.Probability : Hint.Probability,
              New.Value ? New.Value : Hint.Value};
      continue;
    }
    auto [File, Begin] = Sources.getDecomposedLoc(Comment.getBegin());
    Entries.push_back({placeOf(Sources, Comment.getBegin()),
                       std::move(Parsed->ForKernel), File, Begin,
                       endOfNextHead(Comment.getEnd(), Ast),
                       endOfNextStatement(Comment.getEnd(), Ast)});
  }

  // A macro that writes a whole kernel leaves no brace to end its head at.
  for (const FunctionDecl *Kernel : Kernels)
    if (Kernel->getEndLoc().isMacroID() &&
        Kernel->doesThisDeclarationHaveABody()) {
      auto [File, End] = Sources.getDecomposedLoc(
          Sources.getExpansionRange(Kernel->getEndLoc()).getEnd());
      for (Entry &E : Entries)
        if (E.File == File && E.Begin < End)
          E.End = std::min(E.End, End);
    }
}

bool Comments::heads(const Entry &Comment, const Decl *D) const {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
  const Decl *Pattern =
      Function ? Function->getTemplateInstantiationPattern() : nullptr;
  return D && ((Pattern && Pattern != D && heads(Comment, Pattern)) ||
               llvm::any_of(D->redecls(), [&](const Decl *Each) {
                 auto [File, Name] =
                     Ast.getSourceManager().getDecomposedExpansionLoc(
                         Each->getLocation());
                 return File == Comment.File && Name > Comment.Begin &&
                        Name <= Comment.End;
               }));
}

void Comments::excuse(const FunctionDecl &Function) {
  const SourceManager &Sources = Ast.getSourceManager();
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  bool IsFunctor = Method && Method->getOverloadedOperator() == OO_Call;
  for (Entry &E : Entries)
    if (!E.Claimed) {
      auto [File, Begin] =
          Sources.getDecomposedExpansionLoc(Function.getLocation());
      E.Claimed =
          heads(E, &Function) ||
          (IsFunctor
               ? heads(E, Method->getParent())
               : File == E.File && Begin < E.Begin &&
                     E.Begin <
                         Sources.getDecomposedExpansionLoc(Function.getEndLoc())
                             .second);
    }
}

KernelSettings Comments::claim(const UserCode &Kernel, ArrayRef<UserCode> All) {
  auto IsInStatement = [&](const Entry &E,
                           const UserCode &Code) -> std::optional<unsigned> {
    SourceLocation At = Code.isLambda() ? Code.Callable->getLocation()
                        : Code.Call     ? Code.Call->getBeginLoc()
                                        : SourceLocation();
    auto [File, Offset] = Ast.getSourceManager().getDecomposedExpansionLoc(At);
    return File == E.File && Offset > E.Begin && Offset < E.StatementEnd
               ? std::optional(Offset)
               : std::nullopt;
  };
  auto IsFirstInStatement = [&](const Entry &E) {
    std::optional<unsigned> Own = IsInStatement(E, Kernel);
    return Own && llvm::none_of(All, [&](const UserCode &Other) {
             return IsInStatement(E, Other).value_or(*Own) < Own ||
                    heads(E, Other.Kernel);
           });
  };
  bool IsFunctor = Kernel.Callable && !Kernel.isLambda();
  KernelSettings Settings;
  for (Entry &E : Entries) {
    if (!heads(E, Kernel.Kernel) && !heads(E, Kernel.enclosingFunction()) &&
        !(IsFunctor && (heads(E, Kernel.Callable) ||
                        heads(E, Kernel.Callable->getParent()))) &&
        !IsFirstInStatement(E))
      continue;
    E.Claimed = true;
    // Each `assume` is a launch of its own.
    std::vector<LaunchShape> Earlier = std::exchange(Settings.Shapes, {});
    Settings = E.Settings.over(Settings);
    Settings.Shapes.insert(Settings.Shapes.begin(), Earlier.begin(),
                           Earlier.end());
  }
  return Settings;
}

std::vector<Note> Comments::problems() const {
  std::vector<Note> Problems = Malformed;
  for (const Entry &E : Entries)
    if (!E.Claimed)
      Problems.push_back({E.Where, "this annotation applies to nothing; put it "
                                   "directly above a kernel or its lambda"});
  return Problems;
}

} // namespace roofline
