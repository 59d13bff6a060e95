// The names by which users and baselines know host variables and functions.

#include "model/report/Labels.h"
#include "plugin/Libraries.h"
#include "plugin/UserCode.h"
#include "plugin/host/HostScope.h"
#include "plugin/host/Views.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace roofline {

/// With no white space, so that formatting changes no name.
static std::string textOf(const Stmt &S, const ASTContext &Ast) {
  constexpr size_t Longest = 48;
  const SourceManager &Sources = Ast.getSourceManager();
  std::string Text =
      Lexer::getSourceText(Sources.getExpansionRange(S.getSourceRange()),
                           Sources, Ast.getLangOpts())
          .take_front(4 * Longest)
          .str();
  llvm::erase_if(Text,
                 [](char C) { return llvm::isSpace(C) || !llvm::isPrint(C); });
  return Text.substr(0, Longest);
}

static std::string textOf(const MemberPath &Path) {
  std::string Text;
  for (const MemberPath::value_type &Step : Path)
    if (const auto *Field = std::get_if<const FieldDecl *>(&Step))
      Text +=
          (*Field)->getName().empty() ? "" : "." + (*Field)->getNameAsString();
    else if (std::optional<size_t> Axis = axisOfStep(Step))
      Text += ".extent(" + llvm::utostr(*Axis) + ")";
    else if (uint64_t Nth = std::get<uint64_t>(Step); Nth < HeldPointer)
      Text += "[" + llvm::utostr(Nth) + "]";
  return Text;
}

/// A value for `x` is not meant for every grid and block.
static bool isAxisOfLaunch(const MemberPath &Path) {
  const auto *Field =
      Path.empty() ? nullptr : std::get_if<const FieldDecl *>(&Path.back());
  return Field && (*Field)->getParent()->getName() == "dim3";
}

std::string HostScope::owner() const {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return llvm::utostr(
             Function.getASTContext().getSourceManager().getExpansionLineNumber(
                 (Pattern ? *Pattern : Function).getLocation())) +
         Function.getNameAsString();
}

void HostScope::nameAfterText(const Size &Node, const Expr &E,
                              const MemberPath &Path) const {
  // The parts of a macro have no text of their own.
  if (Node->isUnknown() && Node->Name.empty() && !isAxisOfLaunch(Path) &&
      !leadsToPointer(E.getType(), Path) &&
      !(E.getBeginLoc().isMacroID() && E.getEndLoc().isMacroID()))
    nameSize(Node, textOf(E, Function.getASTContext()) + textOf(Path), owner());
}

void HostScope::nameAfterVariable(const Size &Node, const VarDecl *Variable,
                                  const MemberPath &Path) const {
  // Nor is one for `n` meant for the parameter of a helper such as ceil_div.
  bool IsInHelper = Caller && Caller->Callees.contains(From);
  if (isAxisOfLaunch(Path) ||
      (IsInHelper && isa_and_nonnull<ParmVarDecl>(Variable) &&
       !Node->isUnknown()))
    return;
  std::string Name =
                  (Variable ? Variable->getNameAsString() : "") + textOf(Path),
              Owner = owner();
  // Functions that are handed an object under one name mean the same object.
  if (const FieldDecl *Member = firstField(Path);
      Member && (!Variable || isa<clang::PointerType, ReferenceType>(
                                  Variable->getType().getCanonicalType())))
    Owner = Member->getParent()->getNameAsString();
  else if (Variable && Variable->isFileVarDecl())
    Owner.clear();
  Name = StringRef(Name).ltrim('.').str();
  nameSize(Node, Name, Owner);
  // In n = atoi(text), the unknown is n.
  Size Source = Node;
  while (Source->Operands.size() == 1 &&
         (Source == Node || Source->Op == SizeExpr::ToInteger))
    Source = Source->Operands[0];
  if (Source->isUnknown() && !isViewExtent(Source->Name) &&
      Source->Name.find_first_of("(?") != std::string::npos)
    nameSize(Source, Name, Owner);
}

/// The `if`, `switch` and `?:` that may go either way.
std::string HostScope::branchesRound(const Stmt &At) {
  const ASTContext &Ast = Function.getASTContext();
  std::string Text;
  for (const Stmt *S = &At; const Stmt *Round = Index.parent(*S); S = Round) {
    const auto *If = dyn_cast<IfStmt>(Round);
    const auto *Choice = dyn_cast<ConditionalOperator>(Round);
    const Expr *Test = If       ? If->getCond()
                       : Choice ? Choice->getCond()
                                : nullptr;
    if (Test && S != Test && !constantValue(size(*Test)))
      Text.insert(0, (S == (If ? If->getThen() : Choice->getTrueExpr())
                          ? "if "
                          : "unless ") +
                         textOf(*Test, Ast) + ";");
    const auto *Switch = dyn_cast_or_null<SwitchStmt>(Index.parent(*Round));
    if (!Switch || Round != Switch->getBody() ||
        constantValue(size(*Switch->getCond())))
      continue;
    std::string Label;
    for (const Stmt *Each : Round->children()) {
      if (const auto *Case = dyn_cast<SwitchCase>(Each))
        Label = isa<CaseStmt>(Case)
                    ? "case " + textOf(*cast<CaseStmt>(Case)->getLHS(), Ast)
                    : "default";
      if (Each == S)
        break;
    }
    Text.insert(0, Label + ";");
  }
  return Text;
}

std::string HostScope::context() const {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  PrintingPolicy Short = Function.getASTContext().getPrintingPolicy();
  Short.SuppressUnwrittenScope = true;
  Short.AnonymousTagLocations = false;
  if (isLambdaCallOperator(&Function))
    Out << "a lambda";
  else
    Function.getNameForDiagnostic(Out, Short, true);
  if (Name.size() > 2 * LongName)
    Name = withoutArguments(Name) + "<" +
           llvm::utohexstr(llvm::xxh3_64bits(Name), true).substr(0, 6) + ">";
  return Caller
             ? Name + " < " + (Nth > 1 ? "#" + llvm::utostr(Nth) + " " : "") +
                   Caller->context()
             : Name;
}

std::vector<HostCall> HostScope::callsRound(const Stmt &At,
                                            const LaunchPlan &Plan,
                                            bool CallerDecides) {
  std::vector<HostCall> Calls;
  std::string Branch;
  const Stmt *Place = &At;
  for (HostScope *Scope = this; Scope;
       Place = Scope->From, Scope = Scope->Caller) {
    const FunctionDecl &In = Scope->Function;
    if (std::string Own = Scope->branchesRound(*Place); !Own.empty())
      Branch.insert(0, In.getNameAsString() + ": " + Own);
    // What a launcher launches says nothing of the launcher. What main calls is
    // as often another test as a further step.
    bool IsLauncher =
        (Scope == this && CallerDecides) || isLambdaCallOperator(&In) ||
        isInLibrary(In) ||
        llvm::any_of(classesIn(In), std::mem_fn(&CXXRecordDecl::isLambda));
    if (IsLauncher || (In.isMain() && !Calls.empty()))
      continue;
    Calls.push_back(
        {placeOf(In.getASTContext().getSourceManager(), In.getLocation()).File,
         Scope->context(), Branch});
    Scope->describeLoopRound(*Place, Plan, Calls.back());
  }
  return Calls;
}

} // namespace roofline
