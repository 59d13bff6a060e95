#include "plugin/host/LibraryLaunches.h"

#include "model/report/Labels.h"
#include "passes/target/Target.h"
#include "plugin/Libraries.h"
#include "plugin/host/Frameworks.h"
#include "plugin/host/IndexRanges.h"
#include "plugin/host/Views.h"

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

/// What \p Input holds of the View at \p Path in \p Holder; null if that is not
/// known. A View from elsewhere is taken to be as large as the range, \p Upper.
static Size viewMember(const Expr &Holder, const MemberPath &Path,
                       StringRef Input, ArrayRef<Size> Upper,
                       HostScope &Scope) {
  auto Last = llvm::find_if(llvm::reverse(Path), [](const auto &Step) {
    return std::holds_alternative<const FieldDecl *>(Step);
  });
  std::optional<ViewShape> Shape = ViewShape::of(Scope.ast().getBaseElementType(
      std::get<const FieldDecl *>(*Last)->getType()));
  if (!Shape)
    return nullptr;
  Size Product;
  for (size_t Axis : Shape->axesIn(Input)) {
    MemberPath ToExtent = Path;
    ToExtent.emplace_back(extentStep(Axis));
    Size Extent = Shape->Extents[Axis] != 0
                      ? constantSize(Integer(Shape->Extents[Axis]))
                      : Scope.size(Holder, ToExtent);
    Size Source = Extent;
    while (Source->Op == SizeExpr::Variable && !Source->isUnknown())
      Source = Source->Operands[0];
    if (Source->isUnknown() && !Source->Value && isViewExtent(Source->Name) &&
        Axis < Upper.size() && Shape->Extents.size() > 1) {
      // A value for the extent moves an open range with it, but no fixed one.
      std::optional<Scalar> Fixed = constantValue(Upper[Axis]);
      Extent = sizeOperation(SizeExpr::Variable,
                             {Fixed ? constantSize(*Fixed) : Upper[Axis]});
      nameSize(Extent, Source->Name, Source->Owner);
    }
    Product =
        Product ? sizeOperation(SizeExpr::Multiply, {Product, Extent}) : Extent;
  }
  return Product;
}

/// Adds what the lambda or functor holds.
static void readCaptures(const CallExpr &Call,
                         const ParameterScalars &Parameters,
                         ArrayRef<Size> Upper, HostScope &Scope,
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
        if (Own.empty())
          continue;
        auto InLibrary = llvm::find_if(Own, [&](const auto &Step) {
          return OwnerOf(Step) && isInLibrary(*OwnerOf(Step));
        });
        if (InLibrary != Own.end()) {
          if (Size Member = viewMember(*Argument, {Own.begin(), InLibrary},
                                       Input.Name, Upper, Scope))
            Into.Args[Input.Name] = asInput(Member, Input);
        } else if (Input.Type == ScalarType::Pointer)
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
            size_t Rank = Row->rankOf(Inputs);
            IndexRange Range = rangeOf(Call, Rank, Scope);
            LaunchPlan Plan =
                Row->plan(Range, Inputs, Target::of(Body).launchBoundOf(Body));
            readCaptures(Call, Parameters,
                         ArrayRef(Range.Upper).take_front(Rank), Scope, Plan);
            return std::optional(std::move(Plan));
          },
          Plans);
  }
  Origin.IsSpare = Origin.Call && !IsFirst;
  Plans.keepLargest();
  return Plans.Kept.empty() ? std::nullopt : std::optional(std::move(Plans));
}

} // namespace roofline
