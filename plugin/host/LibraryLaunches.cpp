#include "plugin/host/LibraryLaunches.h"

#include "passes/target/Target.h"
#include "plugin/Libraries.h"
#include "plugin/host/Frameworks.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace roofline {

void addHiddenParameter(const FunctionDecl &Kernel, const llvm::Module &Code,
                        bool AsNvcc, ParameterScalars &Parameters) {
  if (!Kernel.getIdentifier() ||
      Kernel.getName() != "cuda_parallel_launch_constant_memory" ||
      !Kernel.getTemplateSpecializationArgs())
    return;
  for (const llvm::GlobalVariable &Buffer : Code.globals())
    if (Buffer.getName().contains("kokkos_impl_cuda_constant_memory_buffer"))
      Parameters = {
          scalarsOf(Kernel.getASTContext(),
                    Kernel.getTemplateSpecializationArgs()->get(0).getAsType(),
                    "driver", Buffer, AsNvcc)};
}

static llvm::DenseSet<const FunctionDecl *>
kernelsNamedBehind(const FunctionDecl &Entry) {
  llvm::DenseSet<const FunctionDecl *> Kernels;
  llvm::SetVector<const FunctionDecl *> Reached;
  std::function<void(const Stmt *)> Search = [&](const Stmt *S) {
    if (!S)
      return;
    const Decl *Named = isa<DeclRefExpr>(S) ? cast<DeclRefExpr>(S)->getDecl()
                        : isa<MemberExpr>(S)
                            ? cast<MemberExpr>(S)->getMemberDecl()
                            : nullptr;
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Named)) {
      if (Function->hasAttr<CUDAGlobalAttr>())
        Kernels.insert(Function->getCanonicalDecl());
      else if (Function->isTemplateInstantiation() &&
               llvm::is_contained({"thrust", "cub"},
                                  outermostNamespaceOf(*Function)))
        Reached.insert(Function);
    }
    llvm::for_each(S->children(), Search);
  };
  Reached.insert(&Entry);
  for (size_t Next = 0;
       Next < std::min(Reached.size(), budget::LibraryFunctions); ++Next)
    Search(Reached[Next]->getBody());
  return Kernels;
}

bool LibraryLaunches::launches(const LaunchSites::Call &Site,
                               const UserCode &Origin) {
  const FunctionDecl &Entry = *cast<CallExpr>(Site.At)->getDirectCallee();
  bool IsThrust = outermostNamespaceOf(Entry) == "thrust";
  if (Origin.Callable ? !classesIn(Entry).contains(
                            Origin.Callable->getParent()->getCanonicalDecl())
                      : !entryPointOf(Entry)->IsShownAlone)
    return false;
  if (IsThrust) {
    auto [Known, IsNew] = KernelsBehind.try_emplace(&Entry);
    if (IsNew)
      Known->second = kernelsNamedBehind(Entry);
    return Known->second.contains(Origin.Kernel->getCanonicalDecl());
  }
  // One functor may be launched under several policies and tags.
  ClassSet OfKernel = classesIn(*Origin.Kernel);
  return llvm::all_of(classesIn(Entry),
                      [&](const CXXRecordDecl *Class) {
                        return isInLibrary(*Class) || !Class->hasDefinition() ||
                               !Class->isEmpty() || OfKernel.contains(Class);
                      }) &&
         (Entry.getName() == "parallel_for") ==
             (outermostNamespaceOf(Entry) == "Kokkos" &&
              llvm::any_of(OfKernel, [](const CXXRecordDecl *Class) {
                return Class->getName() == "ParallelFor";
              }));
}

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
  return Bare == &E ? E : unwrapped(*Bare);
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

/// Reads RangePolicy(begin, end), RangeSegment(begin, end),
/// MDRangePolicy({...}, {...}) and TeamPolicy(teams, ...).
static bool readBounds(const CXXConstructExpr &New, HostScope &Scope,
                       size_t Rank, IndexRange &Into) {
  SmallVector<SmallVector<const Expr *>> Bounds;
  for (const Expr *Each : New.arguments())
    if (Each->getType()->isIntegerType())
      Bounds.push_back({Each});
    else if (!listIn(*Each).empty())
      Bounds.emplace_back(listIn(*Each).begin(), listIn(*Each).end());
  if (!Bounds.empty() && isNamed(New.getType(), [](StringRef Name) {
        return Name == "TeamPolicy";
      })) {
    Into.Upper[0] = Scope.size(*Bounds[0][0]);
    return true;
  }
  if (Bounds.size() < 2 || Bounds[0].size() != Rank || Bounds[1].size() != Rank)
    return false;
  for (size_t Axis = 0; Axis < Rank; ++Axis) {
    Into.Lower[Axis] = Scope.size(*Bounds[0][Axis]);
    Into.Upper[Axis] = Scope.size(*Bounds[1][Axis]);
  }
  return true;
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

static IndexRange rangeOf(const CallExpr &Call, size_t Rank, HostScope &Scope) {
  IndexRange Range;
  Range.Lower.fill(constantSize(Integer(0)));
  Range.Upper.fill(constantSize(Integer(1)));
  ArrayRef<const Expr *> Arguments =
      ArrayRef(Call.getArgs(), Call.getNumArgs())
          .drop_while([](const Expr *Each) { return isPreamble(*Each); });
  EntryPoint::RangeForm Form = entryPointOf(*Call.getDirectCallee())->Range;
  Size Side;
  if (Arguments.size() < 2)
    Side = unknownSize();
  else if (Form == EntryPoint::Iterators)
    Side = distanceOf(*Arguments[0], *Arguments[1], Scope);
  else if (const Expr *Count = Arguments[Form == EntryPoint::Counted ? 1 : 0];
           Count->getType()->isIntegerType())
    Side = Scope.size(*Count);
  else if (auto [Made, In] = makerOf(unwrapped(*Count), Scope);
           Made && isa<CXXConstructExpr>(unwrapped(*Made)) &&
           readBounds(cast<CXXConstructExpr>(unwrapped(*Made)), *In, Rank,
                      Range))
    return Range;
  // A range that is not known is a cube, and goes by the name of its object.
  std::fill_n(Range.Upper.begin(), Rank,
              Side ? Side : Scope.size(*Arguments[0], {VectorLength}));
  return Range;
}

/// Adds what the lambda or functor holds, but for a library's own members.
static void readCaptures(const CallExpr &Call,
                         const ParameterScalars &Parameters, HostScope &Scope,
                         LaunchPlan &Into) {
  for (const Expr *Argument : Call.arguments()) {
    const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
    if (!Class || isInLibrary(*Class))
      continue;
    for (const std::vector<SourceInput> &Scalars : Parameters)
      for (const auto &[Input, Path] : Scalars) {
        auto OwnerOf = [](const MemberPath::value_type &Step) {
          const auto *Field = std::get_if<const FieldDecl *>(&Step);
          return Field ? (*Field)->getParent() : nullptr;
        };
        MemberPath Own(
            llvm::find_if(
                Path, [&](const auto &Step) { return OwnerOf(Step) == Class; }),
            Path.end());
        if (Own.empty() || llvm::any_of(Own, [&](const auto &Step) {
              return OwnerOf(Step) && isInLibrary(*OwnerOf(Step));
            }))
          continue;
        if (Input.Type == ScalarType::Pointer)
          Into.Pointers[Input.Name] = Scope.size(*Argument, Own);
        else
          Into.Args[Input.Name] = asInput(Scope.size(*Argument, Own), Input);
      }
  }
}

std::optional<SitePlans>
LibraryLaunches::plans(UserCode &Origin, const llvm::Function &Body,
                       const ParameterScalars &Parameters) {
  if (!isInLibrary(*Origin.Kernel) ||
      (Origin.Callable && isInLibrary(*Origin.Callable)))
    return std::nullopt;
  std::vector<KernelInput> Inputs;
  for (const std::vector<SourceInput> &Scalars : Parameters)
    for (const SourceInput &Scalar : Scalars)
      Inputs.push_back(Scalar.Input);
  const Convention *Row = conventionOf(*Origin.Kernel, Inputs);
  if (Row && Row->rankOf(Inputs) > IndexRange().Upper.size())
    Row = nullptr;
  SitePlans Plans;
  bool IsFirst = false;
  for (const LaunchSites::Call &Site : Sites.libraryCalls()) {
    if ((!Row && !Origin.Callable) || !launches(Site, Origin))
      continue;
    const auto &Call = *cast<CallExpr>(Site.At);
    if (!Origin.Call)
      std::tie(Origin.Call, Origin.Caller) = std::pair(&Call, Site.In);
    // Thrust also has kernels for tiny inputs, and for wider indices.
    IsFirst |= outermostNamespaceOf(*Call.getDirectCallee()) != "thrust" ||
               (Row && Served.insert(&Call).second);
    if (Row)
      Sites.addPlans(
          Site, Target::of(Body).sizes(),
          [&](HostScope &Scope) {
            LaunchPlan Plan =
                Row->plan(rangeOf(Call, Row->rankOf(Inputs), Scope), Inputs,
                          Target::of(Body).launchBoundOf(Body));
            readCaptures(Call, Parameters, Scope, Plan);
            return std::optional(std::move(Plan));
          },
          Plans);
  }
  Origin.IsSpare = Origin.Call && !IsFirst;
  Plans.keepLargest();
  return Plans.Kept.empty() ? std::nullopt : std::optional(std::move(Plans));
}

} // namespace roofline
