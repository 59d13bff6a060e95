// What a host variable holds at some point of a call.

#include "passes/launch/DeviceProperties.h"
#include "plugin/host/HostScope.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace roofline {

static const CXXCtorInitializer *
initializerOf(const FieldDecl &Field, const CXXConstructorDecl &Constructor) {
  const auto *Owner = cast<CXXRecordDecl>(Field.getParent());
  for (const CXXCtorInitializer *Each : Constructor.inits()) {
    const CXXRecordDecl *Base = Each->isBaseInitializer()
                                    ? Each->getBaseClass()->getAsCXXRecordDecl()
                                    : nullptr;
    if (Each->getMember() == &Field || Each->isDelegatingInitializer() ||
        (Base && !Each->isBaseVirtual() &&
         (declaresSameEntity(Base, Owner) || Base->isDerivedFrom(Owner))))
      return Each;
  }
  return nullptr;
}

/// Whether this is the call of a lambda, and \p Variable is from outside it.
bool HostScope::isCaptured(const VarDecl *Variable) const {
  return Variable && isLambdaCallOperator(&Function) &&
         Variable->hasLocalStorage() &&
         (Variable->isInitCapture() ||
          !Function.Encloses(Variable->getDeclContext())) &&
         !Variable->isUsableInConstantExpressions(Function.getASTContext());
}

Size HostScope::captured(const VarDecl &Variable, const MemberPath &Path) {
  if (!Index.changes(&Variable).empty())
    return nullptr;
  bool IsByReference =
      llvm::any_of(cast<CXXMethodDecl>(Function).getParent()->captures(),
                   [&](const LambdaCapture &Each) {
                     return Each.getCaptureKind() == LCK_ByRef &&
                            Each.getCapturedVar() == &Variable;
                   });
  for (HostScope *Inner = this; Inner->Caller; Inner = Inner->Caller)
    // A copy was made at some time before the call.
    if (HostScope &Owner = *Inner->Caller;
        &Owner.Function == Variable.getDeclContext() &&
        (IsByReference ||
         llvm::all_of(Owner.Index.changes(&Variable),
                      std::mem_fn(&BodyIndex::Change::Allocates))))
      return Owner.variable(&Variable, Path, {Inner->From});
  return nullptr;
}

HostScope::Source HostScope::initial(const VarDecl *Variable,
                                     const MemberPath &Path) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
      Constructor && !Variable) {
    const FieldDecl *Field = firstField(Path);
    const auto *Member = Field ? initializerOf(*Field, *Constructor) : nullptr;
    if (!Member)
      return {};
    return {Member->getInit(), this, Member->isMemberInitializer() ? 1U : 0U};
  }
  if (!Variable) {
    const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(From);
    return {Call ? Call->getImplicitObjectArgument() : nullptr, Caller};
  }
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  if (!Parameter)
    return {Variable->getAnyInitializer(), this};
  if (!From || isa<LambdaExpr>(From) ||
      Parameter->getDeclContext() != &Function)
    return {};
  auto Argument = [&](const auto &Call) -> Source {
    unsigned Position =
        Parameter->getFunctionScopeIndex() + isa<CXXOperatorCallExpr>(From);
    return {Position < Call.getNumArgs() ? Call.getArg(Position) : nullptr,
            Caller};
  };
  const auto *Call = dyn_cast<CallExpr>(From);
  return Call ? Argument(*Call) : Argument(*cast<CXXConstructExpr>(From));
}

/// Whether the way to a scalar passes through a pointer or a reference.
static bool leavesTheVariable(const VarDecl *Variable, const MemberPath &Path) {
  QualType T = Variable ? Variable->getType() : QualType();
  if (isa_and_nonnull<ParmVarDecl>(Variable))
    T = T.getNonReferenceType();
  for (const MemberPath::value_type &Step : Path) {
    if (!T.isNull() && (T->isPointerType() || T->isReferenceType()))
      return true;
    if (const auto *Field = std::get_if<const FieldDecl *>(&Step))
      T = (*Field)->getType();
    else if (const auto *Array =
                 T.isNull() ? nullptr : T->getAsArrayTypeUnsafe())
      T = Array->getElementType();
  }
  return !T.isNull() && T->isReferenceType();
}

/// What only another function or another name can have changed.
bool HostScope::mayChangeUnseen(const VarDecl *Variable,
                                const MemberPath &Path) {
  if (leavesTheVariable(Variable, Path) ||
      (Index.hasErrors() &&
       !(Variable && Variable->getType().isConstQualified())))
    return true;
  if (!Variable || !Variable->hasGlobalStorage())
    return false;
  // It keeps what the first call gave it.
  if (Variable->isStaticLocal() && !Variable->hasConstantInitialization())
    return true;
  return !Variable->getType().isConstant(Function.getASTContext()) &&
         !Indexes.isNeverWritten(*Variable);
}

/// Whether other code may reach what a reference parameter or `this` names.
bool HostScope::isShared(const VarDecl *Variable, const MemberPath &Path) {
  if (Variable ? !Variable->getType()->isReferenceType()
               : isa<CXXConstructorDecl>(Function))
    return false;
  const Expr *Given = initial(Variable, Path).Value;
  MemberPath Whole = Path;
  for (; Given; Given = cast<MemberExpr>(Given)->getBase()) {
    Given = Given->IgnoreParenImpCasts();
    const auto *Member = dyn_cast<MemberExpr>(Given);
    if (!Member || !isa<FieldDecl>(Member->getMemberDecl()))
      break;
    Whole = below(cast<FieldDecl>(Member->getMemberDecl()), Whole);
  }
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(Given);
  const auto *Outer = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Caller || (!Outer && !isa_and_nonnull<CXXThisExpr>(Given)))
    return true;
  const BodyIndex::Change *Possible =
      Caller->Index.definition(Outer, Whole, {Given}).Possible;
  return (Possible && (Possible->Escapes || Possible->At == From)) ||
         Caller->mayChangeUnseen(Outer, Whole) ||
         Caller->isShared(Outer, Whole);
}

Size HostScope::changed(const BodyIndex::Change &By, const MemberPath &Path) {
  if (By.InHelper) {
    HostScope *Inside = enter(*By.InHelper->Helper, *cast<Expr>(By.At));
    return Inside && By.InHelper->Prefix <= Path.size()
               ? Inside->onReturn(By.InHelper->As,
                                  rest(Path, By.InHelper->Prefix))
               : nullptr;
  }
  if (By.Value && By.Path.size() <= Path.size())
    return size(*By.Value, rest(Path, By.Path.size()));
  if (By.Path != Path)
    return nullptr;
  if (const auto *Step = dyn_cast<Expr>(By.At);
      Step && Step->getType()->isPointerType())
    return stepped(*Step);
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(By.At))
    return binary(*Update);
  if (const auto *Step = dyn_cast<UnaryOperator>(By.At))
    return typed(Step->isIncrementOp() ? SizeExpr::Add : SizeExpr::Subtract,
                 {size(*Step->getSubExpr()), constantSize(Integer(1))}, *Step);
  return nullptr;
}

Size HostScope::merged(const IfStmt &Branch, const VarDecl *Variable,
                       const MemberPath &Path) {
  auto After = [&](const Stmt *Arm) {
    return variable(Variable, Path, {Arm ? Arm : Branch.getCond(), true});
  };
  Size Condition = size(*Branch.getCond());
  if (std::optional<Scalar> Holds = constantValue(Condition))
    return After(toDouble(*Holds) != 0 ? Branch.getThen() : Branch.getElse());
  Size No = After(Branch.getElse()), Yes = After(Branch.getThen());
  if (leadsToPointer(Variable ? Variable->getType().getNonReferenceType()
                              : QualType(),
                     Path))
    return sizeOperation(SizeExpr::Choose, {Condition, Yes, No});
  if (Size Tied = tiedChoice(Condition, Yes, No))
    return Tied;
  std::optional<Scalar> Default = startingValue(No);
  return unknownSize(Default || !Branch.getElse() ? Default
                                                  : startingValue(Yes));
}

/// For a variable that nothing but cudaDeviceGetAttribute has written.
Size HostScope::deviceAttributeIn(const VarDecl *Variable,
                                  BodyIndex::Point Where) {
  const auto &Changes = Index.changes(Variable);
  if (Changes.size() != 1 || !isa<UnaryOperator>(Changes[0].At) ||
      !Index.mayReach(*Changes[0].At, Where))
    return nullptr;
  const auto *Call = dyn_cast_or_null<CallExpr>(Index.parent(*Changes[0].At));
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || Call->getNumArgs() != 3 ||
      Call->getArg(0) != Changes[0].At ||
      !llvm::is_contained({"cudaDeviceGetAttribute", "cuDeviceGetAttribute"},
                          Callee->getName()))
    return nullptr;
  std::optional<Scalar> Number = constantValue(size(*Call->getArg(1)));
  return Number ? deviceAttribute(static_cast<int64_t>(toDouble(*Number)))
                : nullptr;
}

/// For a global that the file only sets to one member of cudaDeviceProp.
static Size devicePropertyIn(const VarDecl &Global, BodyIndexes &Indexes) {
  ArrayRef<const Expr *> Writes = Indexes.writesTo(Global);
  const auto *Member = Writes.size() == 1 && Writes[0]
                           ? dyn_cast<MemberExpr>(Writes[0]->IgnoreParenCasts())
                           : nullptr;
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && Field->getParent()->getName() == "cudaDeviceProp"
             ? deviceProperty(Field->getName())
             : nullptr;
}

Size HostScope::variable(const VarDecl *Variable, const MemberPath &Path,
                         BodyIndex::Point Where) {
  auto [Last, Branch, Possible, BuildsUp] =
      Index.definition(Variable, Path, Where);
  const void *Latest = Branch ? static_cast<const void *>(Branch) : Last;
  auto [Entry, IsNew] =
      Known.try_emplace({Variable, Path, Latest, Possible}, unknownSize());
  if (Variable && Variable->isInvalidDecl())
    return Entry->second;
  if (isCaptured(Variable)) {
    if (Size Outside = captured(*Variable, Path))
      Entry->second = Outside;
    return Entry->second;
  }
  bool IsPointer = leadsToPointer(
      Variable ? Variable->getType().getNonReferenceType() : QualType(), Path);
  auto IsUnsure = [&] {
    return Possible || mayChangeUnseen(Variable, Path) ||
           (Latest && isShared(Variable, Path));
  };
  if (IsNew && (IsPointer || !BuildsUp) && Left->Depth > 0) {
    llvm::SaveAndRestore Deeper(Left->Depth, Left->Depth - 1);
    Size Defined;
    if (Branch)
      Defined = merged(*Branch, Variable, Path);
    else if (Last)
      Defined = changed(*Last, Path);
    else if (Source First = initial(Variable, Path); First.Value)
      Defined = First.Scope->size(*First.Value, rest(Path, First.Consumed));
    // Reads before and after a change that may have run share the allocation.
    if (IsPointer && (!Defined || (IsUnsure() && constantValue(Defined))))
      Defined = Known.try_emplace({Variable, Path, Latest, this}, unknownSize())
                    .first->second;
    if (IsPointer && IsUnsure())
      Entry->second = unsurePointer(Variable, Path, Defined, Latest);
    else if (Defined)
      Entry->second = IsUnsure() ? unknownSize(startingValue(Defined))
                                 : sizeOperation(SizeExpr::Variable, {Defined});
  }
  if (IsNew && !IsPointer) {
    if (Size Attribute =
            Possible && Variable ? deviceAttributeIn(Variable, Where) : nullptr)
      Entry->second = sizeOperation(SizeExpr::Variable, {Attribute});
    else if (Size Property = Entry->second->isUnknown() && Path.empty() &&
                                     Variable && Variable->isFileVarDecl() &&
                                     Variable->getType()->isIntegerType()
                                 ? devicePropertyIn(*Variable, Indexes)
                                 : nullptr)
      Entry->second = sizeOperation(SizeExpr::Variable, {Property});
    nameAfterVariable(Entry->second, Variable, Path);
  }
  return IsPointer && IsUnsure() ? reread(Entry->second, *Where.At)
                                 : Entry->second;
}

std::pair<const Expr *, HostScope *> HostScope::origin(const Expr &E,
                                                       const MemberPath &Path) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const auto *List = dyn_cast<InitListExpr>(Bare); List && !Path.empty()) {
    uint64_t Nth = std::get<uint64_t>(Path.front());
    return Nth < List->getNumInits() ? origin(*List->getInit(Nth), rest(Path))
                                     : std::pair(nullptr, this);
  }
  if (const auto *Chain = dyn_cast<BinaryOperator>(Bare);
      Chain && Chain->getOpcode() == BO_Assign)
    return origin(*Chain->getRHS(), Path);
  if (const auto *New = dyn_cast<CXXConstructExpr>(Bare);
      New && !Path.empty() && New->getNumArgs() > 0 &&
      isStdVector(New->getConstructor()->getParent()))
    if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(
            New->getArg(0)->IgnoreImplicit()))
      return origin(*List->getSubExpr(), rest(Path));
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Bare))
    return origin(*Literal->getInitializer(), Path);
  const auto *Name = dyn_cast<DeclRefExpr>(Bare);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || --Left->Candidates < 0)
    return {Path.empty() ? Bare : nullptr, this};
  auto [Last, Branch, Possible, BuildsUp] =
      Index.definition(Variable, Path, {Bare});
  Source Held = Last ? Source{Last->Value, this, Last->Path.size()}
                     : initial(Variable, Path);
  if (!Held.Value || Branch || Possible || Held.Consumed > Path.size() ||
      Index.hasErrors() || isCaptured(Variable))
    return {nullptr, this};
  return Held.Scope->origin(*Held.Value, rest(Path, Held.Consumed));
}

} // namespace roofline
