#include "plugin/HostScope.h"

#include "specs/LlvmVersions.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace roofline {

constexpr int MaxCallsFollowed = 256;

const BodyIndex &BodyIndexes::of(const FunctionDecl &Function) {
  return Built
      .try_emplace(&Function, Function.getBody(), Function.getASTContext())
      .first->second;
}

HostScope::HostScope(BodyIndexes &Indexes, const FunctionDecl &Function,
                     HostScope *Caller, ArrayRef<const Expr *> Arguments)
    : Indexes(Indexes), Function(Function), Caller(Caller),
      Arguments(Arguments),
      CallsLeft(Caller ? Caller->CallsLeft
                       : std::make_shared<int>(MaxCallsFollowed)) {}

HostScope *HostScope::enter(const FunctionDecl &Callee,
                            ArrayRef<const Expr *> With) {
  if (--*CallsLeft < 0)
    return nullptr;
  return Callees
      .emplace_back(std::make_unique<HostScope>(Indexes, Callee, this, With))
      .get();
}

static MemberPath below(MemberPath::value_type Step, MemberPath Path) {
  Path.insert(Path.begin(), Step);
  return Path;
}

static MemberPath rest(const MemberPath &Path, size_t Consumed = 1) {
  return {Path.begin() + static_cast<ptrdiff_t>(Consumed), Path.end()};
}

static const FieldDecl *firstField(const MemberPath &Path) {
  const auto *Field =
      Path.empty() ? nullptr : std::get_if<const FieldDecl *>(&Path.front());
  return Field ? *Field : nullptr;
}

static std::optional<Scalar> constantValue(const Size &Tree) {
  std::optional<SizeValue> Found = evaluate(Tree, {});
  return Found ? std::optional(Found->Value) : std::nullopt;
}

Size HostScope::size(const Expr &E, const MemberPath &Path, const Stmt *At) {
  auto [Entry, IsNew] =
      Known.try_emplace({&E, Path, At, nullptr}, unknownSize());
  if (IsNew)
    if (Size Built = build(*E.IgnoreParens(), Path, At))
      Entry->second = Built;
  return Entry->second;
}

Size HostScope::typed(SizeExpr::Kind Op, std::vector<Size> Operands,
                      const Expr &E) {
  QualType T = E.getType();
  if (!T->isArithmeticType() && !T->isEnumeralType())
    return nullptr;
  return sizeOperation(Op, std::move(Operands),
                       Function.getASTContext().getTypeSize(T),
                       T->isSignedIntegerOrEnumerationType());
}

/// Null if nothing is known.
Size HostScope::build(const Expr &E, const MemberPath &Path, const Stmt *At) {
  const ASTContext &Ast = Function.getASTContext();
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      return variable(*Variable, Path, At ? *At : E);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl()))
      return Field->isBitField() || Field->isMutable() ||
                     Field->getParent()->isUnion()
                 ? nullptr
                 : size(*Member->getBase(), below(Field, Path), At);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) {
    std::optional<llvm::APSInt> Index =
        Element->getIdx()->getIntegerConstantExpr(Ast);
    const Expr *Array = Element->getBase()->IgnoreParenImpCasts();
    return Index && Array->getType()->isArrayType()
               ? size(*Array, below(Index->getLimitedValue(), Path), At)
               : nullptr;
  }
  if (isa<CXXThisExpr>(E))
    return Known.try_emplace({nullptr, Path, nullptr, nullptr}, unknownSize())
        .first->second;
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return conversion(*Cast, Path, At);
  if (const Expr *Inner = E.IgnoreImplicit(); Inner != &E)
    return size(*Inner, Path, At);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return size(*Default->getExpr(), Path);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return size(*Default->getExpr(), Path);
  if (isa<ImplicitValueInitExpr>(E))
    return constantSize(Integer(0));

  if (const auto *Operator = dyn_cast<BinaryOperator>(&E))
    if (Size Tree = binary(*Operator))
      return Tree;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E)) {
    const Expr &Operand = *Unary->getSubExpr();
    if (Unary->getOpcode() == UO_Minus || Unary->getOpcode() == UO_Not)
      return typed(
          SizeExpr::Subtract,
          {constantSize(Integer(Unary->getOpcode() == UO_Not ? -1 : 0)),
           size(Operand)},
          E);
    if (!Path.empty() &&
        (Unary->getOpcode() == UO_AddrOf || Unary->getOpcode() == UO_Deref))
      return size(Operand, Path, At);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return choice(*Choice, Path);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return element(*List, Path);
  if (const auto *New = dyn_cast<CXXConstructExpr>(&E))
    return construction(*New, Path);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E);
      Lambda && firstField(Path)) {
    const Expr *Captured =
        Lambda->capture_init_begin()[firstField(Path)->getFieldIndex()];
    return Captured ? size(*Captured, rest(Path)) : nullptr;
  }
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    if (Size Tree = call(*Call, Path); Tree && !Tree->isUnknown())
      if (constantValue(Tree) || !E.isEvaluatable(Ast))
        return Tree;

  Expr::EvalResult Folded;
  if (!Path.empty() || E.isValueDependent() || !E.EvaluateAsRValue(Folded, Ast))
    return nullptr;
  if (Folded.Val.isInt())
    return constantSize(
        Integer::fromBits(Folded.Val.getInt(), Folded.Val.getInt().isSigned()));
  if (Folded.Val.isFloat() && Ast.getTypeSize(E.getType()) <= 64)
    return constantSize(Folded.Val.getFloat().convertToDouble());
  return nullptr;
}

HostScope::Source HostScope::source(const VarDecl &Variable,
                                    const BodyIndex::Change *Last) {
  if (Last)
    return {Last->Value, this, Last->Path.size()};
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable);
  if (!Parameter)
    return {Variable.getAnyInitializer(), this};
  unsigned Index = Parameter->getFunctionScopeIndex();
  if (Parameter->getDeclContext() != &Function || Index >= Arguments.size())
    return {};
  return {Arguments[Index], Caller};
}

/// What only another function or another name can have changed.
static bool mayChangeUnseen(const VarDecl &Variable, const MemberPath &Path) {
  QualType T = Variable.getType();
  if (Variable.hasGlobalStorage())
    return !T.isConstant(Variable.getASTContext()) || T->isPointerType();
  return (T->isPointerType() && !Path.empty()) ||
         (T->isReferenceType() && !isa<ParmVarDecl>(Variable));
}

Size HostScope::variable(const VarDecl &Variable, const MemberPath &Path,
                         const Stmt &At) {
  auto [Last, Possible] = Indexes.of(Function).definition(Variable, Path, At);
  auto [Entry, IsNew] =
      Known.try_emplace({&Variable, Path, Last, Possible}, unknownSize());
  if (!IsNew)
    return Entry->second;
  Size Defined;
  if (Source From = source(Variable, Last);
      From.Value && From.Consumed <= Path.size())
    Defined = From.Scope->size(*From.Value, rest(Path, From.Consumed));
  else if (const auto *Update = dyn_cast_or_null<CompoundAssignOperator>(
               Last ? Last->At : nullptr))
    Defined = Last->Path == Path ? binary(*Update) : nullptr;
  if (!Defined)
    return Entry->second;
  if (Possible || mayChangeUnseen(Variable, Path))
    return Entry->second = unknownSize(constantValue(Defined));
  return Entry->second = sizeOperation(SizeExpr::Variable, {Defined});
}

std::pair<const Expr *, HostScope *> HostScope::origin(const Expr &E) {
  const Expr *Bare = E.IgnoreParenCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Bare);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || --*CallsLeft < 0)
    return {Bare, this};
  auto [Last, Possible] = Indexes.of(Function).definition(*Variable, {}, *Bare);
  Source From = source(*Variable, Last);
  if (!From.Value || Possible || From.Consumed != 0)
    return {Bare, this};
  return From.Scope->origin(*From.Value);
}

Size HostScope::conversion(const CastExpr &Cast, const MemberPath &Path,
                           const Stmt *At) {
  switch (Cast.getCastKind()) {
  case CK_IntegralCast:
  case CK_FloatingToIntegral:
    return typed(SizeExpr::ToInteger, {size(*Cast.getSubExpr())}, Cast);
  case CK_IntegralToFloating:
  case CK_FloatingCast:
    return typed(SizeExpr::ToReal, {size(*Cast.getSubExpr())}, Cast);
  case CK_IntegralToBoolean:
    return sizeOperation(SizeExpr::NotEqual,
                         {size(*Cast.getSubExpr()), constantSize(Integer(0))});
  case CK_LValueToRValue:
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return size(*Cast.getSubExpr(), Path, At);
  default:
    return nullptr;
  }
}

Size HostScope::binary(const BinaryOperator &Operator) {
  StringRef Spelling = Operator.getOpcodeStr();
  if (Operator.isCompoundAssignmentOp()) {
    if (Operator.getLHS()->getType()->isFloatingType() !=
        Operator.getRHS()->getType()->isFloatingType())
      return nullptr;
    Spelling = Spelling.drop_back();
  }
  auto Op = StringSwitch<std::optional<SizeExpr::Kind>>(Spelling)
                .Case("+", SizeExpr::Add)
                .Case("-", SizeExpr::Subtract)
                .Case("*", SizeExpr::Multiply)
                .Case("/", SizeExpr::Divide)
                .Case("%", SizeExpr::Remainder)
                .Case("<<", SizeExpr::ShiftLeft)
                .Case(">>", SizeExpr::ShiftRight)
                .Cases({"&", "&&"}, SizeExpr::And)
                .Cases({"|", "||"}, SizeExpr::Or)
                .Case("^", SizeExpr::Xor)
                .Cases({"<", ">"}, SizeExpr::Less)
                .Cases({"<=", ">="}, SizeExpr::LessOrEqual)
                .Case("==", SizeExpr::Equal)
                .Case("!=", SizeExpr::NotEqual)
                .Default(std::nullopt);
  if (!Op)
    return nullptr;
  std::vector<Size> Operands{size(*Operator.getLHS()),
                             size(*Operator.getRHS())};
  if (Spelling == ">" || Spelling == ">=")
    std::swap(Operands[0], Operands[1]);
  return typed(*Op, std::move(Operands), Operator);
}

Size HostScope::choice(const ConditionalOperator &Choice,
                       const MemberPath &Path) {
  Size Condition = size(*Choice.getCond()),
       Yes = size(*Choice.getTrueExpr(), Path),
       No = size(*Choice.getFalseExpr(), Path);
  // In argc > 1 ? atoi(argv[1]) : 1024, the constant is the default.
  if (!constantValue(Condition) && (Yes->isUnknown() || No->isUnknown()))
    return unknownSize(constantValue(Yes->isUnknown() ? No : Yes));
  return sizeOperation(SizeExpr::Choose, {Condition, Yes, No});
}

Size HostScope::element(const InitListExpr &List, const MemberPath &Path) {
  if (Path.empty() || (List.getNumInits() == 1 && List.isTransparent()))
    return List.getNumInits() == 1 ? size(*List.getInit(0), Path) : nullptr;
  const FieldDecl *Field = firstField(Path);
  const CXXRecordDecl *Record = List.getType()->getAsCXXRecordDecl();
  if (Field && (!Record || Field->getParent() != Record || Record->isUnion() ||
                llvm::any_of(Record->fields(), [](const FieldDecl *Each) {
                  return Each->isUnnamedBitField();
                })))
    return nullptr;
  uint64_t Index = Field ? Record->getNumBases() + Field->getFieldIndex()
                         : std::get<uint64_t>(Path.front());
  const Expr *Value =
      Index < List.getNumInits() ? List.getInit(Index) : List.getArrayFiller();
  return Value ? size(*Value, rest(Path)) : nullptr;
}

Size HostScope::construction(const CXXConstructExpr &New,
                             const MemberPath &Path) {
  const CXXConstructorDecl *Constructor = New.getConstructor();
  if (Constructor->isCopyOrMoveConstructor() && !Constructor->isUserProvided())
    return size(*New.getArg(0), Path);
  const FunctionDecl *Defined = nullptr;
  const auto *Body =
      dyn_cast_or_null<CompoundStmt>(Constructor->getBody(Defined));
  if (!Body || !Body->body_empty())
    return nullptr;
  for (const CXXCtorInitializer *Member :
       cast<CXXConstructorDecl>(Defined)->inits())
    if (Member->isMemberInitializer() &&
        Member->getMember() == firstField(Path))
      if (HostScope *Inside =
              enter(*Defined, {New.getArgs(), New.getNumArgs()}))
        return Inside->size(*Member->getInit(), rest(Path));
  return nullptr;
}

static unsigned countReturns(const Stmt *S) {
  if (!S || isa<LambdaExpr>(S))
    return 0;
  unsigned Count = isa<ReturnStmt>(S) ? 1 : 0;
  for (const Stmt *Child : S->children())
    Count += countReturns(Child);
  return Count;
}

Size HostScope::call(const CallExpr &Call, const MemberPath &Path) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || isa<CXXMemberCallExpr>(Call))
    return nullptr;
  auto Op = StringSwitch<std::optional<SizeExpr::Kind>>(Callee->getName())
                .Cases({"min", "fmin", "fminf"}, SizeExpr::Min)
                .Cases({"max", "fmax", "fmaxf"}, SizeExpr::Max)
                .Cases({"pow", "powf"}, SizeExpr::Power)
                .Cases({"ceil", "ceilf"}, SizeExpr::Ceil)
                .Cases({"floor", "floorf"}, SizeExpr::Floor)
                .Cases({"sqrt", "sqrtf"}, SizeExpr::SquareRoot)
                .Cases({"log2", "log2f"}, SizeExpr::Log2)
                .Default(std::nullopt);
  if (Op && Path.empty() &&
      Call.getNumArgs() == (Op < SizeExpr::Choose ? 2 : 1)) {
    std::vector<Size> Operands;
    for (const Expr *Argument : Call.arguments())
      Operands.push_back(size(*Argument));
    return typed(*Op, std::move(Operands), Call);
  }

  const FunctionDecl *Defined = nullptr;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Callee->getBody(Defined));
  const auto *Return =
      dyn_cast_or_null<ReturnStmt>(Body ? Body->body_back() : nullptr);
  if (!Return || !Return->getRetValue() || countReturns(Body) != 1)
    return nullptr;
  HostScope *Inside = enter(*Defined, {Call.getArgs(), Call.getNumArgs()});
  return Inside ? Inside->size(*Return->getRetValue(), Path) : nullptr;
}

} // namespace roofline
