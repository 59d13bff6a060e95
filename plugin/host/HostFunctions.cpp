// Which kernels a function pointer may hold.

#include "plugin/host/HostScope.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace roofline {

/// The step to a table's element by an index that is not known.
constexpr uint64_t AnyElement = VectorLength;

void HostScope::addFunctionsIn(const VarDecl &Variable, const MemberPath &Path,
                               BodyIndex::Point Where,
                               llvm::DenseSet<const FunctionDecl *> &Into) {
  auto AddValue = [&](const BodyIndex::Change &By) {
    auto Matches = [](auto Steps) {
      return std::get<0>(Steps) == std::get<1>(Steps) ||
             std::get<1>(Steps) == MemberPath::value_type(AnyElement);
    };
    if (By.Value && By.Path.size() <= Path.size() &&
        llvm::all_of(llvm::zip(By.Path, Path), Matches))
      addFunctions(*By.Value, rest(Path, By.Path.size()), Into);
  };
  if (--Left->Candidates < 0)
    return;
  auto [Last, Branch, Possible, BuildsUp] =
      Index.definition(&Variable, Path, Where);
  if (Branch) {
    std::optional<Scalar> Holds = constantValue(size(*Branch->getCond()));
    for (auto [Arm, IsThen] :
         {std::pair{Branch->getThen(), true}, {Branch->getElse(), false}})
      if (!Holds || (toDouble(*Holds) != 0) == IsThen)
        addFunctionsIn(Variable, Path, {Arm ? Arm : Branch->getCond(), true},
                       Into);
  } else if (Last) {
    AddValue(*Last);
  } else if (Source First = initial(&Variable, {}); First.Value) {
    First.Scope->addFunctions(*First.Value, Path, Into);
  }
  if (!Possible &&
      !llvm::is_contained(Path, MemberPath::value_type(AnyElement)))
    return;
  const Stmt *Latest = Branch ? Branch : Last ? Last->At : nullptr;
  for (const BodyIndex::Change &Each : Index.changes(&Variable))
    if (Each.Value && Index.mayReach(*Each.At, Where) &&
        (!Latest || Index.mayReach(*Latest, {Each.At})) &&
        !isRuledOut(*Each.At))
      AddValue(Each);
}

void HostScope::addFunctions(const Expr &E, const MemberPath &Path,
                             llvm::DenseSet<const FunctionDecl *> &Into) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (--Left->Candidates < 0 || Left->Depth <= 0 || Bare->containsErrors())
    return;
  llvm::SaveAndRestore Deeper(Left->Depth, Left->Depth - 1);
  auto Step = [&](const Expr &Index) {
    std::optional<Scalar> Nth = constantValue(size(Index));
    return Nth && toDouble(*Nth) >= 0 && toDouble(*Nth) < UINT32_MAX
               ? static_cast<uint64_t>(toDouble(*Nth))
               : AnyElement;
  };

  if (const auto *Name = dyn_cast<DeclRefExpr>(Bare)) {
    if (const auto *Named = dyn_cast<FunctionDecl>(Name->getDecl()))
      Into.insert(Named->getCanonicalDecl());
    else if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      addFunctionsIn(*Variable, Path, {Bare}, Into);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Bare)) {
    std::optional<Scalar> Holds = constantValue(size(*Choice->getCond()));
    if (!Holds || toDouble(*Holds) != 0)
      addFunctions(*Choice->getTrueExpr(), Path, Into);
    if (!Holds || toDouble(*Holds) == 0)
      addFunctions(*Choice->getFalseExpr(), Path, Into);
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Bare)) {
    addFunctions(*Element->getBase(), below(Step(*Element->getIdx()), Path),
                 Into);
  } else if (const auto *Member = dyn_cast<MemberExpr>(Bare)) {
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl()))
      addFunctions(*Member->getBase(), below(Field, Path), Into);
  } else if (const auto *List = dyn_cast<InitListExpr>(Bare)) {
    // A container adds levels that the path does not have.
    const FieldDecl *Field = firstField(Path);
    bool IsOnPath =
        Field ? Field->getParent() == List->getType()->getAsRecordDecl()
              : !Path.empty();
    uint64_t Nth = !IsOnPath ? AnyElement
                   : Field   ? Field->getFieldIndex()
                             : std::get<uint64_t>(Path.front());
    for (auto [Position, Each] : llvm::enumerate(List->inits()))
      if (Each && (Nth == AnyElement || Nth == Position))
        addFunctions(*Each, IsOnPath ? rest(Path) : Path, Into);
  } else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Bare)) {
    addFunctions(*Operator->getArg(0), Path, Into);
  } else if (const auto *Library = dyn_cast<CXXMemberCallExpr>(Bare);
             Library && isInNamespace(Library->getMethodDecl(), "std")) {
    addFunctions(*Library->getImplicitObjectArgument(), Path, Into);
  } else if (const auto *Call = dyn_cast<CallExpr>(Bare)) {
    const FunctionDecl *Defined = definitionCalledBy(*Call);
    if (HostScope *Inside = Defined ? enter(*Defined, *Call) : nullptr)
      for (const Stmt *Return : Inside->Index.returns())
        if (const Expr *Value = cast<ReturnStmt>(Return)->getRetValue();
            Value && !Inside->isRuledOut(*Return))
          Inside->addFunctions(*Value, Path, Into);
  } else if (!isa<LambdaExpr>(Bare)) {
    for (const Stmt *Child : Bare->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        addFunctions(*Part, Path, Into);
  }
}

} // namespace roofline
