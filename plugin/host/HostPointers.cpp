// Where a host pointer leads. Its tree is an unknown, which stands for an
// allocation, with bytes added; two pointers that share the unknown may
// overlap.

#include "plugin/host/HostScope.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace roofline {

bool leadsToPointer(QualType T, const MemberPath &Path) {
  for (const MemberPath::value_type &Step : Path) {
    if (Step == MemberPath::value_type(HeldPointer))
      return true;
    if (const auto *Field = std::get_if<const FieldDecl *>(&Step))
      T = (*Field)->getType().getNonReferenceType();
    else if (const auto *Array =
                 T.isNull() ? nullptr : T->getAsArrayTypeUnsafe())
      T = Array->getElementType();
    else
      return false;
  }
  return !T.isNull() && T->isPointerType() && !T->isFunctionPointerType();
}

/// Whether a second evaluation of \p S is sure to give the same.
static bool isRepeatable(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    // An object that comes by value may be a new one, as that of clone() is.
    bool IsView = Call->isGLValue() || Call->getType()->isScalarType();
    bool Reads = Method && IsView &&
                 (Method->isConst() || isa<CXXConversionDecl>(Method) ||
                  llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow},
                                     Method->getOverloadedOperator()) ||
                  (Method->getIdentifier() &&
                   llvm::is_contained<StringRef>({"at", "front", "back", "ptr"},
                                                 Method->getName())));
    if (!Reads && !holderOfPointer(*Call))
      return false;
  }
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  const auto *New = dyn_cast<CXXConstructExpr>(S);
  return !(Unary && Unary->isIncrementDecrementOp()) &&
         !(Binary && Binary->isAssignmentOp()) &&
         !(New && !New->getConstructor()->isTrivial()) &&
         !isa<CXXNewExpr, LambdaExpr, StmtExpr, InitListExpr, CXXDefaultArgExpr,
              CXXDefaultInitExpr, CXXParenListInitExpr>(S) &&
         llvm::all_of(S->children(), [](const Stmt *Child) {
           return !Child || isRepeatable(Child);
         });
}

static Size plusBytes(Size Start, Size Bytes) {
  return sizeOperation(SizeExpr::Add, {std::move(Start), std::move(Bytes)});
}

static Size times(Size Count, int64_t Factor) {
  return sizeOperation(SizeExpr::Multiply,
                       {std::move(Count), constantSize(Integer(Factor))});
}

/// The size of one \p Element, which is unknown for an array of variable
/// length.
static Size bytesOf(QualType Element, const ASTContext &Ast) {
  if (Element->isVoidType())
    return constantSize(Integer(1));
  return Element->isIncompleteType() || !Element->isConstantSizeType()
             ? unknownSize()
             : constantSize(
                   Integer(Ast.getTypeSizeInChars(Element).getQuantity()));
}

Size HostScope::advanced(Size Start, const Expr &Count, QualType Element,
                         bool Backwards) {
  // An unsigned count that has wrapped moves a pointer back.
  Size Elements = sizeOperation(SizeExpr::ToInteger, {size(Count)}, 64);
  return plusBytes(
      std::move(Start),
      times(
          sizeOperation(SizeExpr::Multiply,
                        {Elements, bytesOf(Element, Function.getASTContext())}),
          Backwards ? -1 : 1));
}

/// What p += n, p -= n, ++p or --p leaves in p.
Size HostScope::stepped(const Stmt &Step) {
  QualType Element = cast<Expr>(Step).getType()->getPointeeType();
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&Step))
    return advanced(size(*Update->getLHS()), *Update->getRHS(), Element,
                    Update->getOpcode() == BO_SubAssign);
  const auto *ByOne = dyn_cast<UnaryOperator>(&Step);
  if (!ByOne || !ByOne->isIncrementDecrementOp())
    return nullptr;
  return plusBytes(size(*ByOne->getSubExpr()),
                   times(bytesOf(Element, Function.getASTContext()),
                         ByOne->isIncrementOp() ? 1 : -1));
}

Size HostScope::reread(const Size &Pointer, const Stmt &At) {
  const auto *Part = dyn_cast<Expr>(&At);
  Size &Node = Known[{
      Pointer.get(), {}, Part ? &Index.fullExpression(*Part) : &At, this}];
  if (!Node)
    Node = sizeOperation(SizeExpr::Reread, {Pointer});
  return Node;
}

/// For a variable that may have changed since it was \p Defined.
Size HostScope::unsurePointer(const VarDecl *Variable, const MemberPath &Path,
                              Size Defined, bool IsAssigned) {
  if (Variable && Variable->hasGlobalStorage() && !IsAssigned)
    Defined =
        Left->Arrays
            .try_emplace({Variable->getCanonicalDecl(), Path, false}, Defined)
            .first->second;
  // A loop may have taken each step any number of times.
  for (const BodyIndex::Change &Each : Index.changes(Variable)) {
    const auto *Step = dyn_cast<Expr>(Each.At);
    if (Each.Path != Path || Each.Escapes || !Step ||
        !Step->getType()->isPointerType() || isa<CallExpr>(Step))
      continue;
    Size Bytes =
        bytesOf(Step->getType()->getPointeeType(), Function.getASTContext());
    const Expr *Value = Each.Value ? Each.Value->IgnoreParenCasts() : Step;
    if (const auto *Update = dyn_cast<CompoundAssignOperator>(Value))
      Bytes =
          sizeOperation(SizeExpr::Multiply, {Bytes, size(*Update->getRHS())});
    else if (!isa<BinaryOperator, UnaryOperator>(Value))
      continue;
    Defined = plusBytes(
        Defined, sizeOperation(SizeExpr::Multiply, {Bytes, unknownSize()}));
  }
  return Defined;
}

Size HostScope::address(const Expr &Object) {
  const Expr *Bare = Object.IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(Bare);
      Cast && Cast->getCastKind() == CK_NoOp)
    return address(*Cast->getSubExpr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Bare))
    return Element->getBase()->getType()->isPointerType()
               ? advanced(size(*Element->getBase()), *Element->getIdx(),
                          Bare->getType())
               : nullptr;
  if (const auto *Target = dyn_cast<UnaryOperator>(Bare))
    return Target->getOpcode() == UO_Deref ? size(*Target->getSubExpr())
                                           : nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(Bare)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field || Field->getType()->isReferenceType() ||
        Field->getParent()->isInvalidDecl())
      return nullptr;
    Size Whole = Member->isArrow() ? size(*Member->getBase())
                                   : address(*Member->getBase());
    auto Bytes = static_cast<int64_t>(
        Function.getASTContext().getFieldOffset(Field) / 8);
    return Whole ? plusBytes(Whole, constantSize(Integer(Bytes))) : nullptr;
  }
  if (const auto *Element = dyn_cast<CXXOperatorCallExpr>(Bare)) {
    const CXXRecordDecl *Class =
        Element->getArg(0)->getType()->getAsCXXRecordDecl();
    bool IsContiguous =
        Class && Class->isInStdNamespace() &&
        llvm::is_contained<StringRef>(
            {"vector", "array", "span", "unique_ptr", "shared_ptr"},
            Class->getName());
    return IsContiguous && Element->getOperator() == OO_Subscript
               ? advanced(size(*Element->getArg(0), {HeldPointer}),
                          *Element->getArg(1), Bare->getType())
               : nullptr;
  }
  const auto *Name = dyn_cast<DeclRefExpr>(Bare);
  if (!Name || Name->getDecl()->getType()->isReferenceType())
    return nullptr;
  return Left->Arrays
      .try_emplace({Name->getDecl()->getCanonicalDecl(), {}, true},
                   unknownSize())
      .first->second;
}

/// Of (float *)((uintptr_t)p + 4), and of a CUdeviceptr.
Size HostScope::fromInteger(const Expr &Number) {
  const Expr *Bare = Number.IgnoreParenCasts();
  if (Bare->getType()->isPointerType())
    return size(*Bare);
  const auto *Sum = dyn_cast<BinaryOperator>(Bare);
  if (!Sum || !Sum->isAdditiveOp())
    return isa<DeclRefExpr, MemberExpr>(Bare) ? pointer(*Bare, {}, nullptr)
                                              : nullptr;
  Size Start = fromInteger(*Sum->getLHS());
  return Start
             ? advanced(Start, *Sum->getRHS(), Function.getASTContext().CharTy,
                        Sum->getOpcode() == BO_Sub)
             : nullptr;
}

/// Of v.data(), thrust::raw_pointer_cast(v.data() + k) and the like.
Size HostScope::libraryPointer(const CallExpr &Call, const MemberPath &Path) {
  if (!Path.empty() && Path != MemberPath{HeldPointer})
    return nullptr;
  if (const Expr *Holder = holderOfPointer(Call))
    return isa<CXXMemberCallExpr>(Call) || !Holder->getType()->isPointerType()
               ? size(*Holder, {HeldPointer})
               : size(*Holder);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  const auto *Result = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Call.getType()->getAsCXXRecordDecl());
  if (!Operator || !isInNamespace(Result, "thrust") ||
      Result->getName() != "device_ptr")
    return nullptr;
  if (Operator->getOperator() == OO_Amp)
    Operator = dyn_cast<CXXOperatorCallExpr>(
        Operator->getArg(0)->IgnoreUnlessSpelledInSource());
  if (!Operator || Operator->getNumArgs() != 2 ||
      !Operator->getArg(1)->getType()->isIntegerType() ||
      !llvm::is_contained({OO_Plus, OO_Minus, OO_Subscript},
                          Operator->getOperator()))
    return nullptr;
  return advanced(size(*Operator->getArg(0), {HeldPointer}),
                  *Operator->getArg(1),
                  Result->getTemplateArgs()[0].getAsType(),
                  Operator->getOperator() == OO_Minus);
}

/// Null if nothing is known.
Size HostScope::pointerValue(const Expr &E, const MemberPath &Path,
                             const Stmt *At) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return sizeOperation(SizeExpr::Choose,
                         {size(*Choice->getCond()),
                          size(*Choice->getTrueExpr(), Path),
                          size(*Choice->getFalseExpr(), Path)});
  if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    Size Held = libraryPointer(*Call, Path);
    return Held ? Held : call(*Call, Path);
  }
  // Several objects share these expressions, and each may allocate anew.
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(E))
    return nullptr;
  const auto *Cast = dyn_cast<CastExpr>(&E);
  if (Cast && Cast->getCastKind() == CK_UserDefinedConversion)
    return size(*Cast->getSubExpr(), Path);
  if (!Path.empty())
    return build(E, Path, At);

  if (isa<CXXThisExpr>(E) || !E.getType()->isPointerType())
    return nullptr;
  switch (Cast ? Cast->getCastKind() : CK_Dependent) {
  case CK_BitCast:
    return size(*Cast->getSubExpr(), {}, At);
  case CK_NullToPointer:
    return constantSize(Integer(0));
  case CK_ArrayToPointerDecay:
    return address(*Cast->getSubExpr());
  case CK_IntegralToPointer:
    return fromInteger(*Cast->getSubExpr());
  default:
    break;
  }
  if (const auto *Operator = dyn_cast<BinaryOperator>(&E)) {
    const Expr *Start = Operator->getLHS(), *Count = Operator->getRHS();
    if (Operator->getOpcode() == BO_Assign || Operator->isCommaOp())
      return size(*Count);
    if (!Operator->isAdditiveOp())
      return stepped(E);
    if (Count->getType()->isPointerType())
      std::swap(Start, Count);
    return advanced(size(*Start), *Count, E.getType()->getPointeeType(),
                    Operator->getOpcode() == BO_Sub);
  }
  if (const auto *Operator = dyn_cast<UnaryOperator>(&E)) {
    if (Operator->getOpcode() == UO_AddrOf)
      return address(*Operator->getSubExpr());
    return Operator->isPostfix() ? size(*Operator->getSubExpr()) : stepped(E);
  }
  return build(E, Path, At);
}

/// Whatever is not followed is still the same where it is spelled the same.
Size HostScope::pointer(const Expr &E, const MemberPath &Path, const Stmt *At) {
  if (!isRepeatable(&E))
    return pointerValue(E, Path, At);
  llvm::FoldingSetNodeID Profile;
  E.Profile(Profile, Function.getASTContext(), false);
  const auto *Reader = At ? cast<Expr>(At) : &E;
  Size &InStatement =
      BySpelling[{Profile, Path, {&Index.fullExpression(*Reader)}}];
  if (!InStatement)
    InStatement = pointerValue(E, Path, At);
  if (InStatement)
    return InStatement;

  std::vector<const void *> Versions;
  std::function<void(const Stmt &)> AddVersions = [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl())) {
        BodyIndex::Definition Now =
            Index.definition(Variable, {}, {At ? At : Name});
        llvm::append_values(Versions, Now.Last, Now.Branch);
      }
    for (const Stmt *Child : S.children())
      if (Child)
        AddVersions(*Child);
  };
  AddVersions(E);
  Size Anywhere =
      BySpelling.try_emplace({Profile, Path, Versions}, unknownSize())
          .first->second;
  return InStatement = reread(Anywhere, *Reader);
}

} // namespace roofline
