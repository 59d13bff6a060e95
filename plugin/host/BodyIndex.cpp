#include "plugin/host/BodyIndex.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace roofline {

const BodyIndex &BodyIndexes::of(const FunctionDecl &Function) {
  return Built.try_emplace(&Function, Function, *this).first->second;
}

BodyIndex::BodyIndex(const FunctionDecl &Function, BodyIndexes &Others)
    : Function(Function), Others(Others) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Member : Constructor->inits()) {
      const auto *Default = dyn_cast<CXXDefaultInitExpr>(Member->getInit());
      index(Default ? *Default->getExpr() : *Member->getInit(), nullptr);
    }
  if (const Stmt *Body = Function.getBody())
    index(*Body, nullptr);
  HasErrors |= Function.isInvalidDecl();
}

void BodyIndex::index(const Stmt &S, const Stmt *Parent) {
  if (isa<LabelStmt>(S) && !FirstLabel)
    FirstLabel = Clock;
  Nodes[&S] = {Parent, Clock++, 0};
  if (isa<ReturnStmt>(S) && runsDirectly(S))
    Returns.push_back(&S);
  HasErrors |= isa<RecoveryExpr>(S);
  if (const auto *This = dyn_cast<CXXThisExpr>(&S))
    References[nullptr].push_back(This);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      References[Variable].push_back(Name);
  if (const auto *Declares = dyn_cast<DeclStmt>(&S))
    for (const Decl *D : Declares->decls()) {
      HasErrors |= D->isInvalidDecl();
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        Declarations[Variable] = &S;
    }
  for (const Stmt *Child : S.children())
    if (Child)
      index(*Child, &S);
  Nodes[&S].Leave = Clock++;
}

const Stmt *BodyIndex::parent(const Stmt &S) const {
  return Nodes.lookup(&S).Parent;
}

const Stmt &BodyIndex::fullExpression(const Expr &Part) const {
  const Stmt *Whole = &Part;
  while (isa_and_nonnull<Expr>(parent(*Whole)))
    Whole = parent(*Whole);
  return *Whole;
}

bool BodyIndex::runsDirectly(const Stmt &At) const {
  for (const Stmt *S = &At; parent(*S); S = parent(*S))
    if (isa<LambdaExpr>(parent(*S)) && isa<CompoundStmt>(S))
      return false;
  return Nodes.contains(&At);
}

bool BodyIndex::runsToItsEnd() const {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Function.getBody());
  return Body && !hasLabels() &&
         (Returns.empty() || Returns.front() == Body->body_back());
}

bool BodyIndex::encloses(const Stmt &Outer, const Stmt &Inner) const {
  Node A = Nodes.lookup(&Outer), B = Nodes.lookup(&Inner);
  return A.Enter <= B.Enter && B.Leave <= A.Leave;
}

bool BodyIndex::isBefore(const Stmt &Earlier, Point Later) const {
  Node There = Nodes.lookup(Later.At);
  return Nodes.lookup(&Earlier).Leave <=
         (Later.After ? There.Leave : There.Enter);
}

/// Whether running \p S always runs its children.
static bool isUnconditional(const Stmt &S) {
  const auto *Operator = dyn_cast<BinaryOperator>(&S);
  return isa<ExprWithCleanups, ParenExpr, CastExpr>(S) ||
         (Operator && (Operator->isAssignmentOp() || Operator->isCommaOp()));
}

bool BodyIndex::dominates(const Stmt &Earlier, Point Later) const {
  const Stmt *Statement = &Earlier;
  while (parent(*Statement) && isUnconditional(*parent(*Statement)))
    Statement = parent(*Statement);
  if (Later.After && Statement == Later.At)
    return true;
  const auto *Block = dyn_cast_or_null<CompoundStmt>(parent(*Statement));
  if (!Block || !encloses(*Block, *Later.At))
    return false;
  if (!hasLabels() && !isa_and_nonnull<SwitchStmt>(parent(*Block)))
    return true;
  for (const Stmt *Next : llvm::make_range(llvm::find(Block->body(), Statement),
                                           Block->body_end())) {
    if (isa<SwitchCase, LabelStmt>(Next))
      return false;
    if (encloses(*Next, *Later.At))
      break;
  }
  return true;
}

/// An allocation stands inside a test of its status, often a macro's
/// do { ... } while (0).
bool BodyIndex::isSureToRun(const Change &Earlier, Point Later) const {
  for (const Stmt *S = Earlier.At; !dominates(*S, Later); S = parent(*S)) {
    const Stmt *Round = parent(*S);
    const auto *If = dyn_cast_or_null<IfStmt>(Round);
    if (!Earlier.Allocates || !Round || !isBefore(*Round, Later) ||
        isa<LambdaExpr>(Round) ||
        (If ? S == If->getThen() || S == If->getElse()
            : !isa<Expr, DeclStmt, CompoundStmt, DoStmt>(Round)))
      return false;
  }
  return true;
}

/// The `if` with \p S in an arm that is sure to have run before \p Later.
const IfStmt *BodyIndex::branchRound(const Stmt &S, Point Later) const {
  for (const Stmt *Arm = &S;
       !hasLabels() && parent(*Arm) && isBefore(*parent(*Arm), Later);
       Arm = parent(*Arm))
    if (const auto *If = dyn_cast<IfStmt>(parent(*Arm));
        If && If->getCond() && (Arm == If->getThen() || Arm == If->getElse()) &&
        dominates(*If, Later))
      return If;
  return nullptr;
}

/// Whether a loop leads from \p Later back to \p At without passing \p Since.
bool BodyIndex::comesRound(const Stmt &Later, const Stmt &At,
                           const Stmt *Since) const {
  if (FirstLabel && *FirstLabel < Nodes.lookup(&At).Enter)
    return true;
  if (Since && encloses(At, *Since))
    return false;
  for (const Stmt *S = parent(At); S; S = parent(*S)) {
    if (Since && isa<CompoundStmt>(S) && encloses(*S, *Since))
      return false;
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S);
        Lambda ? encloses(*Lambda->getBody(), At)
               : isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S) &&
                     encloses(*S, Later))
      return true;
  }
  return false;
}

BodyIndex::Definition BodyIndex::definition(const VarDecl *Variable,
                                            const MemberPath &Path,
                                            Point Where) const {
  auto Relevant =
      llvm::make_filter_range(changes(Variable), [&](const Change &C) {
        return llvm::all_of(llvm::zip(C.Path, Path), [](auto Steps) {
          return std::get<0>(Steps) == std::get<1>(Steps);
        });
      });
  Definition Found;
  const Change *Escaped = nullptr;
  for (const Change &C : Relevant) {
    if (!isBefore(*C.At, Where))
      continue;
    // A helper that is given the variable twice is read as if its two
    // parameters did not alias.
    bool IsAliased = C.InHelper && Found.Last && Found.Last->InHelper &&
                     Found.Last->At == C.At &&
                     Found.Last->InHelper->Reference != C.InHelper->Reference;
    if (C.Escapes)
      Escaped = Escaped ? Escaped : &C;
    else if (Found.Branch && encloses(*Found.Branch, *C.At))
      continue;
    else if (!IsAliased && isSureToRun(C, Where))
      Found = {.Last = &C};
    else if (const IfStmt *Branch = branchRound(*C.At, Where))
      Found = {.Branch = Branch};
    else
      Found.Possible = &C;
  }
  if (Escaped)
    Found.Possible = Escaped;
  else if (Found.Possible)
    Found.BuildsUp =
        isa<CompoundAssignOperator, UnaryOperator>(Found.Possible->At);

  const Stmt *Since = Found.Branch ? Found.Branch
                      : Found.Last ? Found.Last->At
                                   : Declarations.lookup(Variable);
  // A helper that reads it by one name may change it by another.
  auto IsLentBeside = [&](const Change &C) {
    const auto *Reference = dyn_cast<Expr>(Where.At);
    bool IsOtherName =
        C.InHelper ? C.InHelper->Reference != Reference : C.Escapes;
    return Reference && IsOtherName &&
           (C.Escapes ? encloses(fullExpression(*Reference), *C.At)
                      : encloses(*C.At, *Reference)) &&
           placeNamedBy(*Reference);
  };
  for (const Change &C : Relevant)
    if (!Found.Possible && !isBefore(*C.At, Where) &&
        (IsLentBeside(C) ||
         comesRound(*C.At, *Where.At,
                    C.Escapes ? Declarations.lookup(Variable) : Since)))
      Found.Possible = &C;
  return Found;
}

bool BodyIndex::isDead(const Stmt &At) const {
  for (const Stmt *S = &At; parent(*S); S = parent(*S)) {
    const auto *If = dyn_cast<IfStmt>(parent(*S));
    if (bool Holds = false;
        If && If->getCond() && (S == If->getThen() || S == If->getElse()) &&
        !If->getCond()->isValueDependent() &&
        If->getCond()->EvaluateAsBooleanCondition(Holds,
                                                  Function.getASTContext()) &&
        Holds != (S == If->getThen()))
      return true;
  }
  return false;
}

} // namespace roofline
