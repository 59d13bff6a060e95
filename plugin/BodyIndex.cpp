#include "plugin/BodyIndex.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace roofline {

BodyIndex::BodyIndex(const Stmt *Body, const ASTContext &Ast) : Ast(Ast) {
  if (Body)
    index(*Body, nullptr);
  for (const Expr *Reference : References)
    if (std::optional<Change> Found = changeThrough(*Reference)) {
      const auto *Name = cast<DeclRefExpr>(Reference);
      Found->Escapes |= Name->refersToEnclosingVariableOrCapture();
      Changes[Name->getDecl()].push_back(std::move(*Found));
    }
}

void BodyIndex::index(const Stmt &S, const Stmt *Parent) {
  if (isa<LabelStmt>(S) && !FirstLabel)
    FirstLabel = Clock;
  Nodes[&S] = {Parent, Clock++, 0};
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
      Name && isa<VarDecl>(Name->getDecl()))
    References.push_back(Name);
  if (const auto *Declares = dyn_cast<DeclStmt>(&S))
    for (const Decl *D : Declares->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        Declarations[Variable] = &S;
  for (const Stmt *Child : S.children())
    if (Child)
      index(*Child, &S);
  Nodes[&S].Leave = Clock++;
}

const Stmt *BodyIndex::parent(const Stmt &S) const {
  return Nodes.lookup(&S).Parent;
}

/// For the pointers that go into a kernel's argument array, or to const.
bool BodyIndex::isOnlyRead(const Expr &Pointer) const {
  const Expr *Converted = &Pointer;
  while (isa_and_nonnull<CastExpr, ParenExpr>(parent(*Converted)))
    Converted = cast<Expr>(parent(*Converted));
  QualType T = Converted->getType();
  return T->isPointerType() &&
         (T->getPointeeType().isConstQualified() ||
          (T->isVoidPointerType() &&
           isa_and_nonnull<InitListExpr>(parent(*Converted))) ||
          T->getPointeeType()->isVoidPointerType());
}

std::optional<BodyIndex::Change>
BodyIndex::changeThrough(const Expr &Reference) const {
  MemberPath Path;
  bool WholePath = true;
  const Expr *Place = &Reference;
  for (const Stmt *Above; (Above = parent(*Place)); Place = cast<Expr>(Above)) {
    const auto *Member = dyn_cast<MemberExpr>(Above);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Above);
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Above);
    if (Member && isa<FieldDecl>(Member->getMemberDecl())) {
      if (WholePath)
        Path.emplace_back(cast<FieldDecl>(Member->getMemberDecl()));
    } else if (Element && Element->getBase() == Place) {
      std::optional<llvm::APSInt> Index =
          Element->getIdx()->getIntegerConstantExpr(Ast);
      WholePath &= Index.has_value();
      if (Index && WholePath)
        Path.emplace_back(Index->getLimitedValue());
    } else if (Cast && Cast->getCastKind() == CK_LValueToRValue) {
      // What a pointer leads to counts as a part of it.
      const auto *Arrow = dyn_cast_or_null<MemberExpr>(parent(*Cast));
      if (!Arrow || !Arrow->isArrow())
        return std::nullopt;
    } else if (!Cast && !isa<ParenExpr>(Above)) {
      break;
    }
  }

  const Stmt *Use = parent(*Place);
  const auto *Address = dyn_cast_or_null<UnaryOperator>(Use);
  bool TakesAddress = Address && Address->getOpcode() == UO_AddrOf;
  if (!Use || Place->getType().isConstQualified() ||
      isa<UnaryExprOrTypeTraitExpr, LambdaExpr, ReturnStmt>(Use) ||
      (TakesAddress && isOnlyRead(*Address)) ||
      (Place->isPRValue() && isOnlyRead(*Place)))
    return std::nullopt;
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Use);
      Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
    return std::nullopt;

  if (const auto *Assign = dyn_cast<BinaryOperator>(Use);
      Assign && Assign->isAssignmentOp() && Assign->getLHS() == Place)
    return Change{Path, Use,
                  WholePath && Assign->getOpcode() == BO_Assign
                      ? Assign->getRHS()
                      : nullptr};
  if (const auto *Assign = dyn_cast<CXXOperatorCallExpr>(Use);
      Assign && Assign->getOperator() == OO_Equal &&
      Assign->getArg(0) == Place) {
    const FunctionDecl *Operator = Assign->getDirectCallee();
    return Change{Path, Use,
                  WholePath && Operator && Operator->isTrivial()
                      ? Assign->getArg(1)
                      : nullptr};
  }
  if (Address && Address->isIncrementDecrementOp())
    return Change{Path, Use};
  return Change{Path, Use, nullptr, true};
}

bool BodyIndex::encloses(const Stmt &Outer, const Stmt &Inner) const {
  Node A = Nodes.lookup(&Outer), B = Nodes.lookup(&Inner);
  return A.Enter <= B.Enter && B.Leave <= A.Leave;
}

bool BodyIndex::dominates(const Stmt &Earlier, const Stmt &Later) const {
  const Stmt *Statement = &Earlier;
  while (isa_and_nonnull<ExprWithCleanups, ParenExpr>(parent(*Statement)))
    Statement = parent(*Statement);
  const auto *Block = dyn_cast_or_null<CompoundStmt>(parent(*Statement));
  if (!Block || !encloses(*Block, Later))
    return false;
  for (const Stmt *const *Next = llvm::find(Block->body(), Statement);;
       ++Next) {
    if (isa<SwitchCase, LabelStmt>(*Next))
      return false;
    if (encloses(**Next, Later))
      return true;
  }
}

/// Whether a loop leads from \p Later back to \p At without passing \p Since.
bool BodyIndex::comesRound(const Stmt &Later, const Stmt &At,
                           const Stmt *Since) const {
  if (FirstLabel && *FirstLabel < Nodes.lookup(&At).Enter)
    return true;
  for (const Stmt *S = parent(At); S; S = parent(*S)) {
    if (Since && isa<CompoundStmt>(S) && encloses(*S, *Since))
      return false;
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, LambdaExpr>(S) &&
        (encloses(*S, Later) || isa<LambdaExpr>(S)))
      return true;
  }
  return false;
}

BodyIndex::Definition BodyIndex::definition(const ValueDecl &Variable,
                                            const MemberPath &Path,
                                            const Stmt &At) const {
  Definition Found;
  auto All = Changes.find(&Variable);
  if (All == Changes.end())
    return Found;
  auto Relevant = llvm::make_filter_range(All->second, [&](const Change &C) {
    return llvm::all_of(llvm::zip(C.Path, Path), [](auto Steps) {
      return std::get<0>(Steps) == std::get<1>(Steps);
    });
  });
  auto IsBefore = [&](const Change &C) {
    return Nodes.lookup(C.At).Leave < Nodes.lookup(&At).Enter;
  };
  for (const Change &C : Relevant) {
    if (!IsBefore(C))
      continue;
    if (!C.Escapes && dominates(*C.At, At))
      Found = {&C, Found.Possible && Found.Possible->Escapes ? Found.Possible
                                                             : nullptr};
    else if (!Found.Possible || !Found.Possible->Escapes)
      Found.Possible = &C;
  }
  const Stmt *Since =
      Found.Last ? Found.Last->At : Declarations.lookup(&Variable);
  for (const Change &C : Relevant)
    if (!Found.Possible && !IsBefore(C) && comesRound(*C.At, At, Since))
      Found.Possible = &C;
  return Found;
}

bool BodyIndex::isDead(const Stmt &At) const {
  for (const Stmt *S = &At; parent(*S); S = parent(*S)) {
    const auto *If = dyn_cast<IfStmt>(parent(*S));
    if (bool Holds = false;
        If && If->getCond() && (S == If->getThen() || S == If->getElse()) &&
        If->getCond()->EvaluateAsBooleanCondition(Holds, Ast) &&
        Holds != (S == If->getThen()))
      return true;
  }
  return false;
}

} // namespace roofline
