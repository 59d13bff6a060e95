// What a host function or constructor gives back.

#include "plugin/host/HostScope.h"

#include "plugin/host/Views.h"
#include "support/LlvmVersions.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace roofline {

HostScope *HostScope::enter(const FunctionDecl &Callee, const Expr &Call) {
  std::unique_ptr<HostScope> &Inside = Callees[&Call];
  if (!Inside && --Left->Calls >= 0)
    Inside = std::make_unique<HostScope>(Indexes, Callee, this, &Call);
  return Inside.get();
}

Size HostScope::onReturn(const VarDecl *Variable, const MemberPath &Path) {
  Size AtEnd = variable(Variable, Path, {Function.getBody(), true});
  if (Index.runsToItsEnd())
    return AtEnd;
  if (leadsToPointer(Variable ? Variable->getType().getNonReferenceType()
                              : QualType(),
                     Path))
    return constantValue(AtEnd) ? unknownSize()
                                : reread(AtEnd, *Function.getBody());
  return unknownSize(startingValue(AtEnd));
}

/// Of vector<T>(n), vector<T>(n, value) and vector<T>{...}.
static Size vectorLength(const CXXConstructExpr &New, HostScope &Scope) {
  const CXXRecordDecl *Class = New.getConstructor()->getParent();
  if (!isStdVector(Class) || New.getNumArgs() == 0)
    return nullptr;
  const Expr *First = New.getArg(0);
  if (First->getType()->isIntegerType())
    return Scope.size(*First);
  const auto *List =
      dyn_cast<CXXStdInitializerListExpr>(First->IgnoreImplicit());
  const ConstantArrayType *Elements =
      List ? Class->getASTContext().getAsConstantArrayType(
                 List->getSubExpr()->getType())
           : nullptr;
  return Elements ? constantSize(Integer(Elements->getSExtSize())) : nullptr;
}

Size HostScope::construction(const CXXConstructExpr &New,
                             const MemberPath &Path) {
  const CXXConstructorDecl *Constructor = New.getConstructor();
  if (std::optional<size_t> Axis =
          Path.size() == 1 ? axisOfStep(Path[0]) : std::nullopt)
    return constructedExtent(New, *Axis, *this);
  // The copy of a container has storage of its own.
  if (!Path.empty() && Path.back() == MemberPath::value_type(HeldPointer) &&
      Constructor->isCopyOrMoveConstructor() && !Constructor->isTrivial())
    return nullptr;
  if (Constructor->isCopyOrMoveConstructor() && !Constructor->isUserProvided())
    return size(*New.getArg(0), Path);
  if (Path == MemberPath{VectorLength})
    return vectorLength(New, *this);
  const FunctionDecl *Defined = nullptr;
  HostScope *Inside =
      Constructor->getBody(Defined) ? enter(*Defined, New) : nullptr;
  return Inside ? Inside->onReturn(nullptr, Path) : nullptr;
}

static bool hasReturn(const Stmt *S) {
  return S && !isa<LambdaExpr>(S) &&
         (isa<ReturnStmt>(S) || llvm::any_of(S->children(), hasReturn));
}

/// What the function returns from \p S on; \p Otherwise if it runs past \p S.
Size HostScope::returned(const Stmt *S, const MemberPath &Path,
                         Size Otherwise) {
  if (!hasReturn(S))
    return Otherwise;
  if (const auto *Return = dyn_cast<ReturnStmt>(S))
    return Return->getRetValue() ? size(*Return->getRetValue(), Path) : nullptr;
  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    // Nothing is reached past an `if` that surely returns.
    const auto *End = llvm::find_if(Block->body(), [&](const Stmt *Each) {
      const auto *If = dyn_cast<IfStmt>(Each);
      const Stmt *Last = If && If->getCond() ? If->getThen() : nullptr;
      if (const auto *Then = dyn_cast_or_null<CompoundStmt>(Last))
        Last = Then->body_back();
      return isa_and_nonnull<ReturnStmt>(Last) &&
             toDouble(constantValue(size(*If->getCond())).value_or(0.0)) != 0;
    });
    for (const Stmt *Each : llvm::reverse(llvm::make_range(
             Block->body_begin(), End == Block->body_end() ? End : End + 1)))
      Otherwise = returned(Each, Path, std::move(Otherwise));
    return Otherwise;
  }
  const auto *If = dyn_cast<IfStmt>(S);
  if (!If || !If->getCond() || hasReturn(If->getCond()) ||
      hasReturn(If->getInit()))
    return nullptr;
  Size Condition = size(*If->getCond());
  if (std::optional<Scalar> Holds = constantValue(Condition))
    return returned(toDouble(*Holds) != 0 ? If->getThen() : If->getElse(), Path,
                    std::move(Otherwise));
  if (--Left->OpenReturns < 0)
    return nullptr;
  Size Yes = returned(If->getThen(), Path, Otherwise),
       No = returned(If->getElse(), Path, Otherwise);
  if (!Yes || !No)
    return nullptr;
  return leadsToPointer(Function.getReturnType().getNonReferenceType(), Path)
             ? sizeOperation(SizeExpr::Choose, {Condition, Yes, No})
             : tiedChoice(Condition, Yes, No);
}

static std::optional<SizeExpr::Kind> mathFunction(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || isa<CXXMemberCallExpr>(Call))
    return std::nullopt;
  auto Op = StringSwitch<std::optional<SizeExpr::Kind>>(Callee->getName())
                .Cases({"min", "fmin", "fminf"}, SizeExpr::Min)
                .Cases({"max", "fmax", "fmaxf"}, SizeExpr::Max)
                .Cases({"pow", "powf"}, SizeExpr::Power)
                .Cases({"ceil", "ceilf"}, SizeExpr::Ceil)
                .Cases({"floor", "floorf"}, SizeExpr::Floor)
                .Cases({"sqrt", "sqrtf"}, SizeExpr::SquareRoot)
                .Cases({"log2", "log2f"}, SizeExpr::Log2)
                .Default(std::nullopt);
  bool IsBinary =
      Op == SizeExpr::Min || Op == SizeExpr::Max || Op == SizeExpr::Power;
  return Call.getNumArgs() == (IsBinary ? 2 : 1) ? Op : std::nullopt;
}

/// A function of many returns is a table. With the same constants it gives the
/// same again, and each launch may ask it many times.
std::optional<BodyIndexes::TableRow>
HostScope::rowAskedBy(const CallExpr &Call, const FunctionDecl &Callee,
                      const MemberPath &Path) {
  if (isa<CXXMethodDecl>(Callee) ||
      Indexes.of(Callee).returns().size() < budget::TableReturns)
    return std::nullopt;
  std::string Arguments;
  for (const Expr *Each : Call.arguments()) {
    std::optional<Scalar> Value =
        Each->isPRValue() && Each->getType()->isIntegralOrEnumerationType()
            ? constantValue(size(*Each))
            : std::nullopt;
    if (!Value)
      return std::nullopt;
    Arguments += toString(*Value) + ",";
  }
  return {{&Callee, Path, Arguments}};
}

Size HostScope::call(const CallExpr &Call, const MemberPath &Path) {
  if (std::optional<SizeExpr::Kind> Op = mathFunction(Call);
      Op && Path.empty()) {
    std::vector<Size> Operands;
    for (const Expr *Argument : Call.arguments())
      Operands.push_back(size(*Argument));
    return typed(*Op, std::move(Operands), Call);
  }
  if (StringRef Method = vectorMethod(Call); !Method.empty())
    return Method == "size"
               ? size(
                     *cast<CXXMemberCallExpr>(Call).getImplicitObjectArgument(),
                     {VectorLength})
               : nullptr;
  if (Size Extent = Path.empty() ? queriedExtent(Call, *this) : nullptr)
    return Extent;
  const FunctionDecl *Defined = definitionCalledBy(Call);
  if (!Defined || Indexes.of(*Defined).hasLabels() ||
      Indexes.of(*Defined).hasErrors())
    return nullptr;
  // All returns of a function are read, so its base case would not end a
  // recursion.
  for (const HostScope *Outer = this; Outer; Outer = Outer->Caller)
    if (&Outer->Function == Defined && !Outer->Index.runsToItsEnd())
      return nullptr;
  std::optional<BodyIndexes::TableRow> Row = rowAskedBy(Call, *Defined, Path);
  if (auto Kept = Row ? Indexes.TableRows.find(*Row) : Indexes.TableRows.end();
      Kept != Indexes.TableRows.end())
    return constantSize(Kept->second);
  HostScope *Inside = enter(*Defined, Call);
  Size Result =
      Inside ? Inside->returned(Defined->getBody(), Path, nullptr) : nullptr;
  if (std::optional<Scalar> Value =
          Row && Result ? constantValue(Result) : std::nullopt)
    Indexes.TableRows.emplace(*Row, *Value);
  return Result;
}

} // namespace roofline
