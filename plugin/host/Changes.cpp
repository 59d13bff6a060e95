// What each use of a host variable does to it.

#include "plugin/host/BodyIndex.h"

#include "passes/Budgets.h"
#include "plugin/Places.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

using namespace clang;

namespace roofline {

bool isInNamespace(const Decl *D, StringRef Outermost) {
  StringRef Name;
  for (const DeclContext *Scope = D ? D->getDeclContext() : nullptr; Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = Namespace->getName();
  return Name == Outermost;
}

bool isStdVector(const CXXRecordDecl *Class) {
  return Class && Class->isInStdNamespace() && Class->getName() == "vector";
}

StringRef vectorMethod(const CallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  if (!Method || !isStdVector(Method->getParent()))
    return {};
  if (Method->getOverloadedOperator() == OO_Subscript)
    return "[]";
  return Method->getIdentifier() ? Method->getName() : "";
}

const FunctionDecl *definitionCalledBy(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee(), *Defined = nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Callee || isa<CXXOperatorCallExpr, CUDAKernelCallExpr>(Call) ||
      Callee->isWeak() || Callee->isInvalidDecl() ||
      (Method && Method->isVirtual()))
    return nullptr;
  return Callee->getBody(Defined) ? Defined : nullptr;
}

/// Nothing if the use only takes the value.
std::optional<BodyIndex::Place>
BodyIndex::placeNamedBy(const Expr &Reference) const {
  Place Found{&Reference};
  for (const Stmt *Above; (Above = parent(*Found.Whole));
       Found.Whole = cast<Expr>(Above)) {
    const auto *Member = dyn_cast<MemberExpr>(Above);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Above);
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Above);
    if (Member && isa<FieldDecl>(Member->getMemberDecl())) {
      if (Found.IsCertain)
        Found.Path.emplace_back(cast<FieldDecl>(Member->getMemberDecl()));
    } else if (Element && Element->getBase() == Found.Whole) {
      std::optional<llvm::APSInt> Index =
          Element->getIdx()->isValueDependent()
              ? std::nullopt
              : Element->getIdx()->getIntegerConstantExpr(
                    Function.getASTContext());
      Found.IsCertain &= Index.has_value();
      if (Index && Found.IsCertain)
        Found.Path.emplace_back(Index->getLimitedValue());
    } else if (Cast && Cast->getCastKind() == CK_LValueToRValue) {
      // What a pointer leads to counts as a part of it.
      const auto *Arrow = dyn_cast_or_null<MemberExpr>(parent(*Cast));
      if (!Arrow || !Arrow->isArrow())
        return std::nullopt;
    } else if (isa<ConditionalOperator>(Above)) {
      Found.IsCertain = false;
      Found.IsInArm = true;
    } else if (!Cast && !isa<ParenExpr>(Above)) {
      break;
    }
  }
  return Found;
}

/// Of a vector, only the length and the raw pointer are followed.
static bool keepsVectorLength(const Stmt *Use) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Use);
  if (Call && isInNamespace(Call->getCalleeDecl(), "thrust"))
    return holderOfPointer(*Call) != nullptr;
  return Call && llvm::is_contained<StringRef>(
                     {"[]", "at", "data", "begin", "end", "front", "back"},
                     vectorMethod(*Call));
}

bool BodyIndex::isOnlyRead(const Place &Used) const {
  const Expr &Whole = *Used.Whole;
  if ((Whole.getType().isConstQualified() &&
       isReadOnlyAsConst(Whole, Whole.getType())) ||
      (Whole.isPRValue() && isReadOnlyPointer(Whole)))
    return true;
  const Stmt *Use = parent(Whole);
  if (!Use)
    return false;
  if (const auto *Address = dyn_cast<UnaryOperator>(Use))
    return Address->getOpcode() == UO_AddrOf && isReadOnlyPointer(*Address);
  if (const auto *Data = dyn_cast_or_null<CallExpr>(
          isa<MemberExpr>(Use) ? parent(*Use) : nullptr);
      Data && holderOfPointer(*Data) && goesToLaunch(*Data))
    return true;
  // It takes the kernel's arguments by reference, and copies them.
  if (const auto *Call = dyn_cast<CallExpr>(Use);
      Call && Call->getDirectCallee() &&
      Call->getDirectCallee()->getNameAsString() == "cudaLaunchKernelEx")
    return true;
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Use))
    return Copy->getConstructor()->isCopyOrMoveConstructor();
  // The body's own uses count, unless a capture gives the variable a new name.
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Use))
    return llvm::none_of(llvm::zip(Lambda->captures(), Lambda->capture_inits()),
                         [&](auto Each) {
                           return std::get<1>(Each) == &Whole &&
                                  Lambda->isInitCapture(&std::get<0>(Each));
                         });
  if (isa<DeclStmt>(Use))
    if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(parent(*Use)))
      return Loop->getRangeStmt() == Use &&
             isStdVector(Whole.getType()->getAsCXXRecordDecl());
  if (const auto *Cast = dyn_cast<CastExpr>(Use))
    return Cast->getCastKind() == CK_ToVoid;
  return isa<UnaryExprOrTypeTraitExpr>(Use) ||
         keepsVectorLength(isa<MemberExpr>(Use) ? parent(*Use) : Use);
}

/// Nothing unless \p Given goes by reference to a function of the user's.
std::optional<std::vector<BodyIndex::Change>>
BodyIndex::changesByHelper(const Expr &Reference, const Place &Given) const {
  const Stmt *Use = parent(*Given.Whole);
  bool IsObject = isa<MemberExpr>(Use);
  const auto *Call = dyn_cast_or_null<CallExpr>(IsObject ? parent(*Use) : Use);
  const FunctionDecl *Helper = Call ? definitionCalledBy(*Call) : nullptr;
  if (!Helper || Others.HelperDepth == budget::HelperDepth ||
      isInSystemHeader(*Helper))
    return std::nullopt;
  const VarDecl *As = nullptr;
  for (auto [Argument, Parameter] :
       llvm::zip(Call->arguments(), Helper->parameters()))
    if (Argument == Given.Whole && Parameter->getType()->isReferenceType())
      As = Parameter;
  if (IsObject ? Call->getCallee() != Use : !As)
    return std::nullopt;

  llvm::SaveAndRestore Deeper(Others.HelperDepth, Others.HelperDepth + 1);
  std::vector<Change> Found;
  std::set<std::pair<MemberPath, bool>> Seen;
  for (const Change &Inside : Others.of(*Helper).changes(As)) {
    MemberPath Path = Given.Path;
    if (Given.IsCertain)
      llvm::append_range(Path, Inside.Path);
    bool Escapes = Inside.Escapes || !Given.IsCertain;
    if (Seen.emplace(Path, Escapes).second)
      Found.push_back(
          {std::move(Path), Call, nullptr, Escapes,
           Change::HelperCall{&Reference, Helper, As, Given.Path.size()}});
  }
  return Found;
}

/// The other argument, if \p Use is a std::swap of two scalars.
static const Expr *swappedWith(const Expr &Own, const Stmt &Use) {
  const auto *Call = dyn_cast<CallExpr>(&Use);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->isInStdNamespace() || !Callee->getIdentifier() ||
      Callee->getName() != "swap" || Call->getNumArgs() != 2 ||
      !Own.getType()->isScalarType())
    return nullptr;
  return Call->getArg(Call->getArg(0) == &Own ? 1 : 0);
}

std::vector<BodyIndex::Change>
BodyIndex::changesThrough(const Expr &Reference) const {
  std::optional<Place> Used = placeNamedBy(Reference);
  if (!Used || isOnlyRead(*Used))
    return {};
  const Stmt *Use = parent(*Used->Whole);
  if (!Use)
    return {{Used->Path, Used->Whole, nullptr, true}};
  if (auto ByHelper = changesByHelper(Reference, *Used))
    return std::move(*ByHelper);
  if (Used->IsInArm)
    return {{Used->Path, Use, nullptr, true}};
  if (const CallExpr *Allocation = allocationInto(*Used->Whole))
    return {
        {.Path = Used->Path, .At = Allocation, .Allocates = Used->IsCertain}};

  if (const auto *Assign = dyn_cast<BinaryOperator>(Use);
      Assign && Assign->isAssignmentOp() && Assign->getLHS() == Used->Whole)
    return {{Used->Path, Use,
             Used->IsCertain && Assign->getOpcode() == BO_Assign
                 ? Assign->getRHS()
                 : nullptr}};
  if (const auto *Assign = dyn_cast<CXXOperatorCallExpr>(Use);
      Assign && Assign->getOperator() == OO_Equal &&
      Assign->getArg(0) == Used->Whole) {
    const FunctionDecl *Operator = Assign->getDirectCallee();
    return {{Used->Path, Use,
             Used->IsCertain && Operator && Operator->isTrivial()
                 ? Assign->getArg(1)
                 : nullptr}};
  }
  if (const Expr *Other = swappedWith(*Used->Whole, *Use))
    return {{Used->Path, Use, Used->IsCertain ? Other : nullptr}};
  const auto *Step = dyn_cast<UnaryOperator>(Use);
  return {{Used->Path, Use, nullptr, !Step || !Step->isIncrementDecrementOp()}};
}

/// Whether a constructor that is not in this file may have a hand in making a
/// \p T.
static bool hasUnseenConstructor(QualType T) {
  const CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || isInSystemHeader(*Class))
    return false;
  auto HasOne = [](const auto &Part) {
    return hasUnseenConstructor(Part.getType());
  };
  return llvm::any_of(Class->ctors(),
                      [](const CXXConstructorDecl *Each) {
                        return Each->isUserProvided() && !Each->isDefined() &&
                               !Each->getTemplateInstantiationPattern();
                      }) ||
         llvm::any_of(Class->bases(), HasOne) ||
         llvm::any_of(llvm::make_pointee_range(Class->fields()), HasOne);
}

/// The parts whose addresses the constructors of the user's may hand on.
std::vector<BodyIndex::Change>
BodyIndex::escapesWhileMade(const VarDecl *Variable) const {
  std::vector<Change> Found;
  std::function<void(const Expr *, const FieldDecl *)> Add =
      [&](const Expr *Value, const FieldDecl *Member) {
        Value = Value->IgnoreParenCasts()->IgnoreImplicit();
        const auto *New = dyn_cast<CXXConstructExpr>(Value);
        const FunctionDecl *Defined = nullptr;
        std::set<MemberPath> Parts;
        if (const auto *List = dyn_cast<InitListExpr>(Value)) {
          size_t Before = Found.size();
          for (const Expr *Each : List->inits())
            Add(Each, Member);
          if (Found.size() > Before)
            Parts.emplace();
          Found.resize(Before);
        } else if (!New) {
          if (hasUnseenConstructor(Value->getType()))
            Parts.emplace();
        } else if (New->isElidable()) {
          return Add(New->getArg(0), Member);
        } else if (isInSystemHeader(*New->getConstructor())) {
          return;
        } else if (New->getConstructor()->getBody(Defined)) {
          for (const Change &Inside : Others.of(*Defined).changes(nullptr))
            if (Inside.Escapes)
              Parts.insert(New->getType()->isArrayType() ? MemberPath{}
                                                         : Inside.Path);
        } else if (!New->getConstructor()->isTrivial()) {
          Parts.emplace();
        }
        for (const MemberPath &Path : Parts)
          Found.push_back(
              {Member ? below(Member, Path) : Path, Value, nullptr, true});
      };
  if (Declarations.contains(Variable) && Variable->hasInit())
    Add(Variable->getInit(), nullptr);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
      Constructor && !Variable)
    for (const CXXCtorInitializer *Each : Constructor->inits())
      Add(Each->getInit(), Each->getMember());
  return Found;
}

const std::vector<BodyIndex::Change> &
BodyIndex::changes(const VarDecl *Variable) const {
  auto [Entry, IsNew] = Changes.try_emplace(Variable);
  if (!IsNew)
    return Entry->second;
  // While the changes are collected, a recursive helper finds that the variable
  // escapes.
  Entry->second = {{{}, Function.getBody(), nullptr, true}};
  // In n = next(n), the assignment is met first and happens last.
  std::multimap<unsigned, Change> InOrder;
  for (const Change &Each : escapesWhileMade(Variable))
    InOrder.emplace(Nodes.lookup(Each.At).Leave, Each);
  for (const Expr *Reference : References.lookup(Variable)) {
    const auto *Name = dyn_cast<DeclRefExpr>(Reference);
    bool IsCaptured = Name ? Name->refersToEnclosingVariableOrCapture()
                           : !runsDirectly(*Reference);
    for (Change &Each : changesThrough(*Reference)) {
      Each.Escapes |= IsCaptured;
      InOrder.emplace(Nodes.lookup(Each.At).Leave, Each);
    }
  }
  Entry->second.clear();
  llvm::append_range(Entry->second, llvm::make_second_range(InOrder));
  return Entry->second;
}

} // namespace roofline
