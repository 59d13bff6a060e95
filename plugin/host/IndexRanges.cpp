#include "plugin/host/IndexRanges.h"

#include "plugin/Libraries.h"
#include "plugin/UserCode.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace roofline {

static bool isNamed(QualType T, llvm::function_ref<bool(StringRef)> Fits) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         (Fits(Class->getName()) ||
          llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
            return isNamed(Base.getType(), Fits);
          }));
}

/// A label, a stream, or the choice of a back end.
static bool isPreamble(const Expr &Argument) {
  return isa<StringLiteral>(Argument.IgnoreParenImpCasts()) ||
         isNamed(Argument.getType(), [](StringRef Name) {
           return llvm::is_contained({"basic_string", "execution_policy_base",
                                      "KernelInfo", "Cuda", "TypeList"},
                                     Name);
         });
}

/// An expression without the copies and temporaries round it.
static const Expr &unwrapped(const Expr &E) {
  const Expr *Bare = E.IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  const auto *Copy = dyn_cast<CXXConstructExpr>(Bare);
  if (Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
    Bare = Copy->getArg(0);
  return Bare == &E ? *Bare : unwrapped(*Bare);
}

/// The elements of a braced list of bounds.
static ArrayRef<Expr *> listIn(const Expr &E) {
  const auto *List = dyn_cast<InitListExpr>(&unwrapped(E));
  if (!List)
    return {};
  return List->getNumInits() == 1 && isa<InitListExpr>(List->getInit(0))
             ? listIn(*List->getInit(0))
             : List->inits();
}

/// Reads TeamPolicy(teams, threads, lanes), where the last two may be AUTO.
static bool readTeams(const CXXConstructExpr &New, HostScope &Scope,
                      IndexRange &Into) {
  ArrayRef<const Expr *> Given = ArrayRef(New.getArgs(), New.getNumArgs())
                                     .drop_until([](const Expr *Each) {
                                       return Each->getType()->isIntegerType();
                                     });
  for (auto [Each, Part] :
       llvm::zip(Given, std::array{Into.Upper.data(), &Into.TeamSize,
                                   &Into.VectorSize}))
    if (Each->getType()->isIntegerType())
      *Part = Scope.size(*Each);
  return !Given.empty();
}

/// Reads RangePolicy(begin, end), RangeSegment(begin, end) and
/// MDRangePolicy({lower}, {upper}, {tile}).
static bool readBounds(const CXXConstructExpr &New, HostScope &Scope,
                       size_t Rank, IndexRange &Into) {
  if (isNamed(New.getType(),
              [](StringRef Name) { return Name == "TeamPolicy"; }))
    return readTeams(New, Scope, Into);
  SmallVector<SmallVector<const Expr *>> Bounds;
  for (const Expr *Each : New.arguments())
    if (Each->getType()->isIntegerType())
      Bounds.push_back({Each});
    else if (!listIn(*Each).empty())
      Bounds.emplace_back(listIn(*Each).begin(), listIn(*Each).end());
  if (Bounds.size() < 2 || Bounds[0].size() != Rank || Bounds[1].size() != Rank)
    return false;
  for (size_t Axis = 0; Axis < Rank; ++Axis) {
    Into.Lower[Axis] = Scope.size(*Bounds[0][Axis]);
    Into.Upper[Axis] = Scope.size(*Bounds[1][Axis]);
    if (Rank > 1 && Bounds.size() > 2 && Axis < Bounds[2].size())
      if (Size Side = Scope.size(*Bounds[2][Axis]);
          toDouble(startingValue(Side).value_or(0.0)) > 0)
        Into.Tile[Axis] = Side;
  }
  return true;
}

/// Whether it has Rank<N, Outer, Iterate::Right>.
static bool iteratesRight(QualType Policy) {
  constexpr int Right = 2;
  return llvm::any_of(classesIn(Policy), [](const CXXRecordDecl *Class) {
    const auto *Rank = dyn_cast<ClassTemplateSpecializationDecl>(Class);
    return Rank && Rank->getName() == "Rank" &&
           Rank->getTemplateArgs().size() == 3 &&
           Rank->getTemplateArgs()[2].getKind() == TemplateArgument::Integral &&
           Rank->getTemplateArgs()[2].getAsIntegral() == Right;
  });
}

/// Without calls such as `.set_scratch_size(...)`, which give the policy back.
static const Expr &withoutSetters(const Expr &Policy) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(&unwrapped(Policy));
  return Call && Call->getMethodDecl() &&
                 Call->getMethodDecl()->getNameAsString().starts_with("set_")
             ? withoutSetters(*Call->getImplicitObjectArgument())
             : unwrapped(Policy);
}

/// The elements from \p First to \p Last, where that is `First + n`, or the end
/// of a container; else null.
static Size distanceOf(const Expr &First, const Expr &Last, HostScope &Scope) {
  const Expr &End = unwrapped(Last);
  const auto *Plain = dyn_cast<BinaryOperator>(&End);
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&End);
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&End);
  const Expr *Start = nullptr, *Count = nullptr;
  if (Plain && Plain->getOpcode() == BO_Add)
    std::tie(Start, Count) = std::pair(Plain->getLHS(), Plain->getRHS());
  else if (Overloaded && Overloaded->getOperator() == OO_Plus &&
           Overloaded->getNumArgs() == 2)
    std::tie(Start, Count) =
        std::pair(Overloaded->getArg(0), Overloaded->getArg(1));
  if (Start && Count->getType()->isIntegerType()) {
    llvm::FoldingSetNodeID A, B;
    unwrapped(First).Profile(A, Scope.ast(), true);
    unwrapped(*Start).Profile(B, Scope.ast(), true);
    return A == B ? Scope.size(*Count) : nullptr;
  }
  if (Method && Method->getMethodDecl() &&
      Method->getMethodDecl()->getNameAsString().ends_with("end"))
    return Scope.size(*Method->getImplicitObjectArgument(), {VectorLength});
  // Counting iterators are made from their numbers, and zipped ones from
  // others.
  auto FirstArgument = [](const Expr &Made) -> const Expr * {
    if (const auto *New = dyn_cast<CXXConstructExpr>(&Made))
      return New->getNumArgs() > 0 ? New->getArg(0) : nullptr;
    const auto *Call = dyn_cast<CallExpr>(&Made);
    return Call && Call->getNumArgs() > 0 && Call->getDirectCallee() &&
                   isInLibrary(*Call->getDirectCallee())
               ? Call->getArg(0)
               : nullptr;
  };
  const Expr *From = FirstArgument(unwrapped(First)), *To = FirstArgument(End);
  if (!From || !To)
    return nullptr;
  return To->getType()->isIntegerType()
             ? sizeOperation(SizeExpr::Subtract,
                             {Scope.size(*To), Scope.size(*From)})
             : distanceOf(*From, *To, Scope);
}

/// A local policy is taken to keep its bounds, though its methods may be
/// called.
static std::pair<const Expr *, HostScope *> makerOf(const Expr &Policy,
                                                    HostScope &Scope) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Policy);
  const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  std::pair<const Expr *, HostScope *> Sure = Scope.origin(Policy);
  return !Sure.first && Local && Local->isLocalVarDecl() &&
                 !Name->refersToEnclosingVariableOrCapture()
             ? std::pair(Local->getInit(), &Scope)
             : Sure;
}

IndexRange rangeOf(const CallExpr &Call, size_t Rank, HostScope &Scope) {
  IndexRange Range;
  Range.Lower.fill(constantSize(Integer(0)));
  Range.Upper.fill(constantSize(Integer(1)));
  ArrayRef<const Expr *> Arguments =
      ArrayRef(Call.getArgs(), Call.getNumArgs())
          .drop_while([](const Expr *Each) { return isPreamble(*Each); });
  EntryPoint::RangeForm Form = entryPointOf(*Call.getDirectCallee())->Range;
  Range.IsRowMajor =
      !Arguments.empty() && iteratesRight(Arguments[0]->getType());
  Size Side;
  if (Arguments.size() < 2)
    Side = unknownSize();
  else if (Form == EntryPoint::Iterators)
    Side = distanceOf(*Arguments[0], *Arguments[1], Scope);
  else if (const Expr *Count = Arguments[Form == EntryPoint::Counted ? 1 : 0];
           Count->getType()->isIntegerType())
    Side = Scope.size(*Count);
  else if (auto [Made, In] = makerOf(withoutSetters(*Count), Scope);
           Made && isa<CXXConstructExpr>(withoutSetters(*Made)) &&
           readBounds(cast<CXXConstructExpr>(withoutSetters(*Made)), *In, Rank,
                      Range))
    return Range;
  // A range that is not known is a cube, and goes by the name of its object.
  std::fill_n(Range.Upper.begin(), Rank,
              Side ? Side : Scope.size(*Arguments[0], {VectorLength}));
  return Range;
}

} // namespace roofline
