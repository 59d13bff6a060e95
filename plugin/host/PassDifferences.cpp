#include "plugin/host/PassDifferences.h"

#include "plugin/Places.h"

#include "clang/AST/Attr.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace roofline {
namespace {

class MacroWatcher : public PPCallbacks {
public:
  MacroWatcher(Preprocessor &Reader, std::shared_ptr<ArchDependentText> Into)
      : Reader(Reader), Sources(Reader.getSourceManager()),
        Into(std::move(Into)) {}

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange At,
                    const MacroArgs *) override {
    if (!differs(Name))
      return;
    if (Reader.isParsingIfOrElifDirective())
      TestDiffers = true;
    else
      Into->push_back(Sources.getExpansionRange(At).getAsRange());
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    TestDiffers |= differs(Name);
  }
  void MacroDefined(const Token &Name, const MacroDirective *As) override {
    if (llvm::any_of(As->getMacroInfo()->tokens(),
                     [&](const Token &Each) { return differs(Each); }))
      Derived.insert(Name.getIdentifierInfo()->getName());
  }

  void If(SourceLocation At, SourceRange, ConditionValueKind) override {
    test(At, At);
  }
  void Elif(SourceLocation At, SourceRange, ConditionValueKind,
            SourceLocation If) override {
    test(At, If);
  }
  void Ifdef(SourceLocation At, const Token &,
             const MacroDefinition &) override {
    test(At, At);
  }
  void Ifndef(SourceLocation At, const Token &,
              const MacroDefinition &) override {
    test(At, At);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation At, const Token &Name,
               const MacroDefinition &) override {
    openElif(At, Name);
  }
  void Elifndef(SourceLocation At, const Token &Name,
                const MacroDefinition &) override {
    openElif(At, Name);
  }

  /// Reads all arms of the group, since the host pass may take another.
  void Endif(SourceLocation At, SourceLocation If) override {
    if (!Open.erase(If))
      return;
    bool HasCode = false, InDirective = true;
    StringRef Directive;
    int Position = 1;
    lex(If, [&](const Token &Next) {
      if (Next.isAtStartOfLine() && Next.getLocation() != If) {
        InDirective = Next.is(tok::hash);
        Position = 0;
      }
      StringRef Word =
          Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
      if (InDirective && Position == 1)
        Directive = Word;
      if (InDirective && Position == 2 &&
          (Directive == "define" || Directive == "undef"))
        Derived.insert(Word);
      HasCode |=
          !InDirective || Directive.starts_with("include") || Word == "pack";
      ++Position;
      return Next.getLocation() < At;
    });
    if (HasCode)
      Into->emplace_back(If, At);
  }

private:
  bool differs(StringRef Name) const {
    return (Name.starts_with("__CUDA_ARCH_") && Name != "__CUDA_ARCH_LIST__") ||
           (Name.starts_with("__LDBL_") && Name.ends_with("__")) ||
           Name == "__SIZEOF_LONG_DOUBLE__" || Derived.contains(Name);
  }
  bool differs(const Token &Word) const {
    return !Word.isAnnotation() && !Word.is(tok::raw_identifier) &&
           Word.getIdentifierInfo() &&
           differs(Word.getIdentifierInfo()->getName());
  }

  /// Visits the tokens from \p Start on, with no macro expanded.
  void lex(SourceLocation Start,
           llvm::function_ref<bool(const Token &)> GoesOn) const {
    auto [File, Offset] = Sources.getDecomposedLoc(Start);
    StringRef Text = Sources.getBufferData(File);
    Lexer Raw(Sources.getLocForStartOfFile(File), Reader.getLangOpts(),
              Text.begin(), Text.begin() + Offset, Text.end());
    Token Next;
    do
      Raw.LexFromRawLexer(Next);
    while (!Next.is(tok::eof) && GoesOn(Next));
  }

  /// The text also shows the macros that only the host pass defines.
  void test(SourceLocation At, SourceLocation If) {
    lex(At, [&](const Token &Next) {
      if (Next.isAtStartOfLine() && Next.getLocation() != At)
        return false;
      TestDiffers |=
          Next.is(tok::raw_identifier) && differs(Next.getRawIdentifier());
      return true;
    });
    if (std::exchange(TestDiffers, false))
      Open.insert(If);
  }

  /// The callback does not say which group this is in.
  void openElif(SourceLocation At, const Token &Name) {
    if (differs(Name))
      Into->emplace_back(At);
  }

  Preprocessor &Reader;
  const SourceManager &Sources;
  std::shared_ptr<ArchDependentText> Into;
  llvm::StringSet<> Derived;
  /// The groups whose tests differ and that have not ended yet.
  llvm::DenseSet<SourceLocation> Open;
  bool TestDiffers = false;
};

/// It has 8 bytes on the device and 16 on the host.
bool holdsLongDouble(QualType T) {
  if (T.isNull())
    return false;
  const Type *Element = T->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  return Element->isSpecificBuiltinType(BuiltinType::LongDouble) ||
         (Record && llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
            return !Field->isInvalidDecl() && holdsLongDouble(Field->getType());
          }));
}

/// Walks the user's host code, and the constants of system headers that it
/// uses.
class HostCodeWalker : public RecursiveASTVisitor<HostCodeWalker> {
public:
  // The visitor calls these by name.
  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
  bool TraverseDecl(Decl *D) {
    if (!D || (!IsInSystemCode && isInSystemHeader(*D)))
      return true;
    // Constant expressions in host code can call device functions.
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (Function && isDeviceOnly(*Function) && !Function->isConstexpr()) {
      if (Function->doesThisDeclarationHaveABody() && Function->getBody())
        DeviceBodies.push_back(Function->getBody()->getSourceRange());
      return true;
    }
    return RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) {
    if (isDeviceOnly(*Lambda->getCallOperator()))
      DeviceBodies.push_back(Lambda->getBody()->getSourceRange());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) {
    ValueDecl *Named = Name->getDecl();
    const auto *Function = dyn_cast<FunctionDecl>(Named);
    if (Function ? Function->isConstexpr()
                 : !Named->getDeclContext()->isFunctionOrMethod())
      use(Named);
    return true;
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Name) {
    use(Name.getTypePtr()->getDecl());
    return true;
  }

  bool VisitBuiltinTypeLoc(BuiltinTypeLoc Name) {
    HasLongDouble |= !IsInSystemCode && holdsLongDouble(Name.getType());
    return true;
  }

  bool VisitExpr(Expr *E) {
    const auto *SizeOf = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
    HasLongDouble |=
        SizeOf
            ? holdsLongDouble(SizeOf->getTypeOfArgument())
            : !IsInSystemCode && !E->getType().isNull() &&
                  E->getType()->isSpecificBuiltinType(BuiltinType::LongDouble);
    return true;
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  void use(const Decl *D) {
    if (isInSystemHeader(*D))
      Used.insert(const_cast<Decl *>(D));
  }

  void walk(ASTContext &Ast) {
    TraverseAST(Ast);
    IsInSystemCode = true;
    for (size_t Next = 0; Next < Used.size(); ++Next)
      TraverseDecl(Used[Next]);
  }

  std::vector<SourceRange> DeviceBodies;
  llvm::SetVector<Decl *> Used;
  bool HasLongDouble = false;

private:
  bool IsInSystemCode = false;
};

} // namespace

bool isDeviceOnly(const Decl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         (Function.hasAttr<CUDADeviceAttr>() &&
          !Function.hasAttr<CUDAHostAttr>());
}

std::shared_ptr<const ArchDependentText> watchArchMacros(Preprocessor &Reader) {
  auto Text = std::make_shared<ArchDependentText>();
  Reader.addPPCallbacks(std::make_unique<MacroWatcher>(Reader, Text));
  return Text;
}

bool hostMayDiffer(ASTContext &Ast, const ArchDependentText &Text,
                   ArrayRef<const FunctionDecl *> Read) {
  const SourceManager &Sources = Ast.getSourceManager();
  HostCodeWalker Walker;
  for (const FunctionDecl *Function : Read)
    Walker.use(Function);
  Walker.walk(Ast);
  if (Walker.HasLongDouble)
    return true;

  // The locations of one file are ordered, and those of two do not interleave.
  auto InFile = [&](SourceRange Range) {
    return Sources.getExpansionRange(Range).getAsRange();
  };
  std::vector<SourceRange> Bodies, Used;
  // A macro that holds a device body may hold host code too.
  llvm::copy_if(Walker.DeviceBodies, std::back_inserter(Bodies),
                [](SourceRange Body) {
                  return Body.getBegin().isFileID() && Body.getEnd().isFileID();
                });
  for (const Decl *Each : Walker.Used)
    Used.push_back(InFile(Each->getSourceRange()));
  return llvm::any_of(Text, [&](SourceRange Part) {
    if (!Sources.isInSystemHeader(Part.getBegin()))
      return llvm::none_of(
          Bodies, [&](SourceRange Body) { return Body.fullyContains(Part); });
    return llvm::any_of(Used, [&](SourceRange Each) {
      return Each.fullyContains(Part) || Part.fullyContains(Each);
    });
  });
}

} // namespace roofline
