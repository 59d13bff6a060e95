// The tests that host code passes on its way to a statement.

#include "plugin/host/HostScope.h"

#include "passes/Budgets.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace roofline {

/// Whether what follows \p S is not reached from it.
static bool leaves(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return llvm::any_of(Block->body(), leaves);
  if (const auto *Once = dyn_cast_or_null<DoStmt>(S))
    return leaves(Once->getBody());
  if (const auto *Label = dyn_cast_or_null<SwitchCase>(S))
    return leaves(Label->getSubStmt());
  if (const auto *Value = dyn_cast_or_null<Expr>(S))
    S = Value->IgnoreImplicit();
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt,
                         CXXThrowExpr>(S) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->isNoReturn());
}

static bool hasPart(const Stmt *S,
                    llvm::function_ref<bool(const Stmt &)> Test) {
  return S && (Test(*S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
                 return hasPart(Child, Test);
               }));
}

static bool isStatus(const Stmt &S) {
  const auto *Value = dyn_cast<Expr>(&S);
  const TagDecl *Type = Value ? Value->getType()->getAsTagDecl() : nullptr;
  return Type && Type->getName() == "cudaError";
}

/// A test that gives up when a call of the runtime fails picks no launch.
static bool checksStatus(const IfStmt &If) {
  return hasPart(If.getCond(), isStatus) &&
         !hasPart(If.getThen(),
                  llvm::IsaPred<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>);
}

/// As a helper that checks its arguments does.
static bool mayNotReturn(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && hasPart(Callee->getBody(), [](const Stmt &S) {
           return isa<CallExpr, CXXThrowExpr>(S) && leaves(&S);
         });
}

SiteCondition HostScope::condition(const Expr &Test, bool Holds) {
  SiteCondition Found{
      sizeOperation(Holds ? SizeExpr::NotEqual : SizeExpr::Equal,
                    {size(Test), constantSize(Integer(0))})};
  std::function<void(const Stmt &)> Mention = [&](const Stmt &S) {
    const auto *Value = dyn_cast<Expr>(&S);
    if (Value && !Value->containsErrors()) {
      const RecordDecl *Record = Value->getType()->getAsRecordDecl();
      if (Value->getType()->isIntegerType())
        Found.Mentions.push_back(size(*Value));
      else if (Record && Record->getName() == "dim3")
        for (const FieldDecl *Axis : Record->fields())
          Found.Mentions.push_back(size(*Value, {Axis}));
    }
    // Allocating n bytes is no test of n.
    const auto *Call = dyn_cast<CallExpr>(&S);
    if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
        Callee && Callee->getIdentifier() &&
        Callee->getName().contains_insensitive("alloc"))
      return;
    for (const Stmt *Child : S.children())
      if (Child)
        Mention(*Child);
  };
  Mention(Test);
  // One side of && or || can settle the whole while the other is not known.
  const auto *Both = dyn_cast<BinaryOperator>(Test.IgnoreParenImpCasts());
  if (Both && Both->getOpcode() == (Holds ? BO_LAnd : BO_LOr))
    for (const Expr *Side : {Both->getLHS(), Both->getRHS()})
      if (Size Part = condition(*Side, Holds).Holds;
          constantValue(Part) == Scalar(Integer(0)))
        Found.Holds = Part;
  return Found;
}

/// \p Inside is a statement of the switch's body.
SiteCondition HostScope::inSwitch(const SwitchStmt &Switch,
                                  const Stmt &Inside) {
  SiteCondition Found = condition(*Switch.getCond(), true);
  auto Is = [&](const SwitchCase *Label) {
    const auto *Case = cast<CaseStmt>(Label);
    return Case->getRHS()
               ? unknownSize()
               : sizeOperation(SizeExpr::Equal, {size(*Switch.getCond()),
                                                 size(*Case->getLHS())});
  };
  Size Never = constantSize(Integer(0)), AnyCase = Never;
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (isa<CaseStmt>(Label))
      AnyCase = sizeOperation(SizeExpr::Or, {AnyCase, Is(Label)});
  Found.Holds = Never;
  for (const Stmt *Each : cast<CompoundStmt>(Switch.getBody())->body()) {
    for (const auto *Label = dyn_cast<SwitchCase>(Each); Label;
         Label = dyn_cast<SwitchCase>(Label->getSubStmt())) {
      Found.Holds = sizeOperation(
          SizeExpr::Or, {Found.Holds, isa<CaseStmt>(Label)
                                          ? Is(Label)
                                          : sizeOperation(SizeExpr::Equal,
                                                          {AnyCase, Never})});
      if (const auto *Case = dyn_cast<CaseStmt>(Label))
        Found.Mentions.push_back(size(*Case->getLHS()));
    }
    if (Each == &Inside)
      break;
    if (leaves(Each))
      Found.Holds = Never;
  }
  return Found;
}

std::vector<SiteCondition> HostScope::conditionsOf(const Stmt &At) {
  std::vector<SiteCondition> Found;
  auto Add = [&](const Expr *Test, bool Holds) {
    if (Test)
      Found.push_back(condition(*Test, Holds));
  };
  // An `if` that leaves guards all that follows it, from an inner block too.
  std::function<void(const Stmt *)> AddExits = [&](const Stmt *Earlier) {
    if (const auto *If = dyn_cast_or_null<IfStmt>(Earlier)) {
      if (leaves(If->getThen()) != leaves(If->getElse()) && !checksStatus(*If))
        Add(If->getCond(), leaves(If->getElse()));
      if (leaves(If->getThen()))
        AddExits(If->getElse());
    } else if (const auto *Once = dyn_cast_or_null<DoStmt>(Earlier)) {
      AddExits(Once->getBody());
    } else if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Earlier)) {
      llvm::for_each(Block->body(), AddExits);
    } else if (const auto *Call = dyn_cast_or_null<CallExpr>(Earlier);
               Call && mayNotReturn(*Call)) {
      for (const Expr *Argument : Call->arguments())
        if (QualType Type = Argument->getType();
            Type->isIntegerType() && !Type->isEnumeralType() &&
            !isa<IntegerLiteral>(Argument) && !hasPart(Argument, isStatus)) {
          Add(Argument, true);
          Found.back().Holds = unknownSize();
        }
    }
  };
  for (const Stmt *S = &At, *Round; (Round = Index.parent(*S)); S = Round) {
    const auto *Switch = dyn_cast_or_null<SwitchStmt>(Index.parent(*Round));
    if (const auto *If = dyn_cast<IfStmt>(Round)) {
      if (S == If->getThen() || S == If->getElse())
        Add(If->getCond(), S == If->getThen());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Round)) {
      if (S != Choice->getCond())
        Add(Choice->getCond(), S == Choice->getTrueExpr());
    } else if (const auto *Both = dyn_cast<BinaryOperator>(Round)) {
      if (Both->isLogicalOp() && S == Both->getRHS())
        Add(Both->getLHS(), Both->getOpcode() == BO_LAnd);
    } else if (const auto *For = dyn_cast<ForStmt>(Round)) {
      if (S == For->getBody())
        Add(For->getCond(), true);
    } else if (const auto *While = dyn_cast<WhileStmt>(Round)) {
      if (S == While->getBody())
        Add(While->getCond(), true);
    } else if (const auto *Block = dyn_cast<CompoundStmt>(Round)) {
      if (Switch && Switch->getBody() == Block)
        Found.push_back(inSwitch(*Switch, *S));

      ArrayRef<const Stmt *> Before(Block->body_begin(),
                                    llvm::find(Block->body(), S));
      const Stmt *Later = S;
      for (const Stmt *Each :
           llvm::reverse(Before.take_back(budget::GuardingStatements))) {
        // A jump to a label passes none of the tests before it.
        if (isa<SwitchCase, LabelStmt>(std::exchange(Later, Each)))
          break;
        const auto *Label = dyn_cast<SwitchCase>(Each);
        AddExits(Label ? Label->getSubStmt() : Each);
      }
    }
  }
  return Found;
}

bool HostScope::isRuledOut(const Stmt &At) {
  return roofline::isRuledOut({.Conditions = conditionsOf(At)}, {});
}

void HostScope::addConditions(const Stmt &At,
                              std::vector<SiteCondition> &Into) {
  llvm::append_range(Into, conditionsOf(At));
  if (Caller)
    Caller->addConditions(*From, Into);
}

} // namespace roofline
