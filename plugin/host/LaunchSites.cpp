#include "plugin/host/LaunchSites.h"

#include "passes/Budgets.h"
#include "plugin/Libraries.h"
#include "plugin/Places.h"
#include "plugin/host/Frameworks.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace roofline {
namespace {

/// Where a launch keeps its parts.
struct LaunchSyntax {
  const Expr *Kernel = nullptr;
  /// Both are the configuration struct, for the Ex forms.
  const Expr *Grid = nullptr, *Block = nullptr;
  ArrayRef<const Expr *> Arguments;
  /// In place of Arguments: an array of pointers to them.
  const Expr *ArgumentArray = nullptr;
  /// Or the configuration struct.
  const Expr *SharedBytes = nullptr;
};

std::optional<LaunchSyntax> launchSyntax(const CallExpr &Call) {
  ArrayRef<const Expr *> Args(Call.getArgs(), Call.getNumArgs());
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call);
      Chevrons && Chevrons->getConfig()->getNumArgs() >= 3)
    return LaunchSyntax{Call.getCallee(),
                        Chevrons->getConfig()->getArg(0),
                        Chevrons->getConfig()->getArg(1),
                        Args,
                        nullptr,
                        Chevrons->getConfig()->getArg(2)};
  const FunctionDecl *Callee = Call.getDirectCallee();
  StringRef Name = Callee && Callee->getIdentifier() ? Callee->getName() : "";
  Name.consume_back("_ptsz");
  if ((Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel") &&
      Args.size() >= 5)
    return LaunchSyntax{Args[0], Args[1], Args[2], {}, Args[3], Args[4]};
  if (Name == "hipLaunchKernelGGL" && Args.size() >= 5)
    return LaunchSyntax{Args[0], Args[1], Args[2], Args.drop_front(5),
                        nullptr, Args[3]};
  if (Name == "cudaLaunchKernelEx" && Args.size() >= 2)
    return LaunchSyntax{Args[1], Args[0], Args[0], Args.drop_front(2),
                        nullptr, Args[0]};
  if (Name == "cudaLaunchKernelExC" && Args.size() == 3)
    return LaunchSyntax{Args[1], Args[0], Args[0], {}, Args[2], Args[0]};
  return std::nullopt;
}

const Expr *pointee(const Expr &Pointer) {
  const auto *Address = dyn_cast<UnaryOperator>(Pointer.IgnoreParenCasts());
  return Address && Address->getOpcode() == UO_AddrOf
             ? Address->getSubExpr()->IgnoreParens()
             : nullptr;
}

const FunctionDecl *namedFunction(const Expr &E) {
  const Expr *Bare = pointee(E) ? pointee(E) : E.IgnoreParenCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Bare);
  const auto *Function =
      Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  return Function ? Function->getCanonicalDecl() : nullptr;
}

std::optional<std::array<Size, 3>> axesOf(HostScope &Scope, const Expr &Holder,
                                          StringRef InConfiguration) {
  QualType T = Holder.getType();
  MemberPath Path;
  if (T->isPointerType()) {
    const FieldDecl *Member = fieldNamed(T->getPointeeType(), InConfiguration);
    if (!Member)
      return std::nullopt;
    Path.emplace_back(Member);
    T = Member->getType();
  }
  std::array<Size, 3> Axes;
  for (auto [Axis, Letter] : llvm::zip(Axes, std::array{"x", "y", "z"})) {
    const FieldDecl *Member = fieldNamed(T, Letter);
    if (!Member)
      return std::nullopt;
    Path.emplace_back(Member);
    Axis = Scope.size(Holder, Path);
    Path.pop_back();
  }
  return Axes;
}

Size sharedBytesOf(HostScope &Scope, const Expr &Holder) {
  if (!Holder.getType()->isPointerType())
    return Scope.size(Holder);
  const FieldDecl *Member =
      fieldNamed(Holder.getType()->getPointeeType(), "dynamicSmemBytes");
  return Member ? Scope.size(Holder, {Member}) : nullptr;
}

struct Argument {
  /// Null if it is not known.
  const Expr *Value;
  HostScope *Scope;
  /// Where its variables are read, if not in the value itself.
  const Stmt *ReadAt = nullptr;
};

/// What the pointer at \p Nth in the argument array of \p Call leads to.
Argument argumentIn(HostScope &Scope, const CallExpr &Call, const Expr &Array,
                    uint64_t Nth) {
  const Expr *Start = Array.IgnoreParenCasts();
  MemberPath Path{Nth};
  if (const auto *First = dyn_cast_or_null<ArraySubscriptExpr>(pointee(*Start));
      First &&
      constantValue(Scope.size(*First->getIdx())) == Scalar(Integer(0)))
    Start = First->getBase();
  if (const auto *Data = dyn_cast<CallExpr>(Start);
      Data && holderOfPointer(*Data)) {
    Start = holderOfPointer(*Data);
    // A container has its list one level down.
    Path.insert(Path.begin(), uint64_t{0});
  }
  auto [Pointer, Owner] = Scope.origin(*Start, Path);
  return {Pointer ? pointee(*Pointer) : nullptr, Owner,
          Owner == &Scope ? &Call : Scope.callIn(*Owner)};
}

void readArguments(HostScope &Scope, const CallExpr &Call,
                   const LaunchSyntax &Syntax,
                   const ParameterScalars &Parameters, ASTContext &Ast,
                   LaunchPlan &Into) {
  SmallVector<Argument> Arguments;
  for (const Expr *Value : Syntax.Arguments)
    Arguments.push_back({Value, &Scope});
  for (size_t Nth = 0; Syntax.ArgumentArray && Nth < Parameters.size(); ++Nth)
    Arguments.push_back(argumentIn(Scope, Call, *Syntax.ArgumentArray, Nth));
  for (auto [Each, Scalars] : llvm::zip(Arguments, Parameters)) {
    auto [Value, Owner, ReadAt] = Each;
    for (const auto &[Input, Path] :
         Value ? ArrayRef(Scalars) : ArrayRef<SourceInput>()) {
      if (Input.InMap && Input.InMap->Field == MapData)
        Owner->addTensorMap(
            *Value, Path, StringRef(Input.Name).rsplit('.').first.str(), Into);
      else if (Input.InMap)
        continue;
      else if (Input.Type != ScalarType::Pointer)
        Into.Args[Input.Name] =
            asInput(Owner->size(*Value, Path, ReadAt), Input);
      else if (Path.empty() && Value->IgnoreParenCasts()->isNullPointerConstant(
                                   Ast, Expr::NPC_ValueDependentIsNotNull))
        Into.Args[Input.Name] = constantSize(Integer(0));
      else if (leadsToPointer(Value->getType(), Path))
        Into.Pointers[Input.Name] = Owner->size(*Value, Path, ReadAt);
    }
  }
}

} // namespace

Size asInput(Size Tree, const KernelInput &Input) {
  if (Input.Type == ScalarType::Boolean)
    return Tree;
  return sizeOperation(
      Input.Type == ScalarType::Real ? SizeExpr::ToReal : SizeExpr::ToInteger,
      {std::move(Tree)}, 8 * Input.Bytes, Input.Type == ScalarType::Signed);
}

class LaunchSites::Collector : public RecursiveASTVisitor<Collector> {
public:
  explicit Collector(LaunchSites &Into) : Into(Into) {}

  // The visitor calls these by name.
  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
  bool shouldVisitTemplateInstantiations() const { return true; }

  bool TraverseDecl(Decl *D) {
    if (!D || isInSystemHeader(*D))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (Function && Function->hasAttr<CUDAGlobalAttr>())
      Into.Kernels.push_back(Function);
    Into.HasMain |= Function && Function->isMain();
    if (Function && mayBeUnused(*Function))
      Into.UnusedCode.push_back(Function);
    if (Function && Function->isDependentContext())
      return true;
    llvm::SaveAndRestore Inside(Current, Function ? Function : Current);
    return RecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseLambdaExpr(LambdaExpr *Lambda) {
    llvm::SaveAndRestore<const FunctionDecl *> Inside(
        InLambda, Lambda->getCallOperator());
    if (Current && Lambda->isGenericLambda())
      Generic.push_back({Lambda, Current, Inside.get()});
    return RecursiveASTVisitor::TraverseLambdaExpr(Lambda);
  }

  bool VisitCallExpr(CallExpr *At) {
    if (!Current || At->isInstantiationDependent())
      return true;
    const FunctionDecl *Callee = At->getDirectCallee();
    StringRef Name = Callee && Callee->getIdentifier() ? Callee->getName() : "";
    if (std::optional<LaunchSyntax> Syntax = launchSyntax(*At)) {
      Into.Launches[namedFunction(*Syntax->Kernel)].push_back(
          {At, Current, InLambda});
      --Into.OtherUses[namedFunction(*Syntax->Kernel)];
    } else if (Name.starts_with("cu") && Name.contains("SetAttribute") &&
               (Name.contains("Func") || Name.contains("Kernel")) &&
               At->getNumArgs() >= 3) {
      Into.AttributeCalls.push_back({At, Current});
      --Into.OtherUses[namedFunction(*At->getArg(0))];
    } else if (Callee && isLambdaCallOperator(Callee)) {
      followLambda(*At, *Callee);
    } else if (Callee && entryPointOf(*Callee)) {
      if (!isInLibrary(*Current))
        Into.LibraryCalls.push_back({At, Current, InLambda});
    } else if (Callee && !isa<CXXOperatorCallExpr>(At)) {
      Into.Callers[Callee->getCanonicalDecl()].push_back(
          {At, Current, InLambda});
      Into.CallsOtherFile |= !Callee->isDefined() && !Callee->getBuiltinID() &&
                             !Name.starts_with("cuda") &&
                             !isInSystemHeader(*Callee);
    }
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) {
    if (const FunctionDecl *Kernel = namedFunction(*Name);
        Kernel && Kernel->hasAttr<CUDAGlobalAttr>())
      ++Into.OtherUses[Kernel];
    return true;
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  /// For the generic lambdas whose calls are out of sight, as in std::visit.
  void followGenericLambdas() {
    for (size_t Next = 0; Next < Generic.size(); ++Next) {
      Call Place = Generic[Next];
      for (const FunctionDecl *Each : cast<LambdaExpr>(Place.At)
                                          ->getDependentCallOperator()
                                          ->specializations())
        if (Each->getBody() && !Each->hasAttr<CUDAGlobalAttr>() &&
            !Into.Callers.contains(Each))
          enter(Place, *Each);
    }
  }

private:
  static bool mayBeUnused(const FunctionDecl &Function) {
    if (Function.getOverloadedOperator() == OO_Call)
      return Function.hasAttr<CUDADeviceAttr>();
    return Function.isDependentContext() &&
           Function.doesThisDeclarationHaveABody() &&
           !Function.hasAttr<CUDAGlobalAttr>() &&
           !Function.hasAttr<CUDADeviceAttr>();
  }

  /// A lambda is read as a part of the function round it, unless its calls say
  /// more: then it is a helper.
  void followLambda(const CallExpr &At, const FunctionDecl &Lambda) {
    if (Lambda.param_empty() || !Lambda.getBody() ||
        !isa<CXXOperatorCallExpr>(At) ||
        (!Lambda.getPrimaryTemplate() &&
         Lambda.getParent()->getParent() != Current))
      return;
    enter({&At, Current, InLambda}, Lambda);
  }

  void enter(const Call &From, const FunctionDecl &Lambda) {
    bool IsNew = !Into.Callers.contains(&Lambda);
    Into.Callers[&Lambda].push_back(From);
    llvm::SaveAndRestore Inside(Current, &Lambda);
    llvm::SaveAndRestore<const FunctionDecl *> Directly(InLambda, nullptr);
    if (IsNew)
      TraverseStmt(Lambda.getBody());
  }

  LaunchSites &Into;
  const FunctionDecl *Current = nullptr, *InLambda = nullptr;
  std::vector<Call> Generic;
};

LaunchSites::LaunchSites(ASTContext &Ast) {
  Collector Visitor(*this);
  Visitor.TraverseAST(Ast);
  Visitor.followGenericLambdas();
}

bool LaunchSites::forEachScope(const FunctionDecl &Function, int Depth,
                               llvm::function_ref<bool(HostScope &)> Visit) {
  llvm::DenseMap<const FunctionDecl *, unsigned> CallsIn;
  if (auto Known = Callers.find(Function.getCanonicalDecl());
      Depth < budget::CallerDepth && Known != Callers.end())
    for (const Call &From : Known->second) {
      if (From.In == &Function || Callers.contains(From.InLambda) ||
          Indexes.of(*From.In).isDead(*From.At))
        continue;
      unsigned Nth = ++CallsIn[From.In];
      if (!forEachScope(*From.In, Depth + 1, [&](HostScope &Outer) {
            HostScope Scope(Indexes, Function, &Outer, From.At, Nth);
            return Visit(Scope);
          }))
        return false;
    }
  if (!CallsIn.empty())
    return true;
  HostScope Scope(Indexes, Function);
  return Visit(Scope);
}

void LaunchSites::addPlans(
    const Call &Site, const TargetSizes &Sizes,
    llvm::function_ref<std::optional<LaunchPlan>(HostScope &)> Read,
    SitePlans &Into) {
  if (Callers.contains(Site.InLambda) || Indexes.of(*Site.In).isDead(*Site.At))
    return;
  size_t Ways = 0;
  bool IsWhole = forEachScope(*Site.In, 0, [&](HostScope &Scope) {
    if (++Ways > budget::CallsPerSite)
      return false;
    if (std::optional<LaunchPlan> Plan = Read(Scope)) {
      Plan->Site = placeOf(Site.In->getASTContext().getSourceManager(),
                           Site.At->getBeginLoc());
      Scope.addConditions(*Site.At, Plan->Conditions);
      std::optional<LaunchSyntax> Syntax =
          launchSyntax(*cast<CallExpr>(Site.At));
      // Which of several kernels runs is no part of any sum.
      if (!isRuledOut(*Plan, {}) && !Plan->ChoosesKernel)
        Plan->CalledIn = Scope.callsRound(
            *Site.At, *Plan, Syntax && !namedFunction(*Syntax->Kernel));
      Into.add(std::move(*Plan), Sizes);
    }
    return true;
  });
  Into.LeftOut += IsWhole || Into.Kept.empty() ? 0 : 1;
}

/// The bytes that a call allows; nothing if it sets another attribute.
std::optional<int64_t> LaunchSites::bytesAllowedBy(const Call &Setting) {
  // cudaFuncAttributeMaxDynamicSharedMemorySize
  const Scalar SharedSize = Integer(8);
  auto [Entry, IsNew] = AllowedBytes.try_emplace({Setting.At, Setting.In});
  if (!IsNew)
    return Entry->second;
  HostScope Scope(Indexes, *Setting.In);
  const auto &At = *cast<CallExpr>(Setting.At);
  if (constantValue(Scope.size(*At.getArg(1))).value_or(SharedSize) ==
      SharedSize) {
    std::optional<Scalar> Bytes = constantValue(Scope.size(*At.getArg(2)));
    Entry->second = Bytes ? static_cast<int64_t>(toDouble(*Bytes)) : INT64_MAX;
  }
  return Entry->second;
}

SharedOptIn LaunchSites::optInOf(const FunctionDecl &Kernel, const Call &Site) {
  const FunctionDecl *First = Kernel.getCanonicalDecl();
  bool IsHandedOn = OtherUses.lookup(First) > 0, IsSetHere = false;
  std::optional<int64_t> Most;
  for (const Call &Each : AttributeCalls) {
    const FunctionDecl *Named =
        namedFunction(*cast<CallExpr>(Each.At)->getArg(0));
    if (!Named && IsHandedOn)
      return {INT64_MAX};
    std::optional<int64_t> Bytes =
        Named == First ? bytesAllowedBy(Each) : std::nullopt;
    IsSetHere |= Bytes.has_value();
    // The first launch has failed by then.
    if (Each.In != Site.In ||
        !Indexes.of(*Site.In).surelyPrecedes(*Site.At, *Each.At))
      Most = std::max(Most, Bytes);
  }
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  bool IsInHeader = llvm::any_of(
      (Pattern ? *Pattern : Kernel).redecls(), [&](const FunctionDecl *Each) {
        return !Sources.isInMainFile(
            Sources.getExpansionLoc(Each->getLocation()));
      });
  bool IsPrivate =
      !Kernel.isExternallyVisible() || (HasMain && !CallsOtherFile) ||
      (!IsInHeader && (IsSetHere || Kernel.getTemplateSpecializationKind() ==
                                        TSK_ImplicitInstantiation));
  return {Most, IsHandedOn || !IsPrivate};
}

/// Each kernel asks this of every launch through a pointer, so it is kept.
const std::vector<LaunchSites::Functions> &
LaunchSites::kernelsAt(const Call &Site, const Expr &Kernel) {
  auto [Entry, IsNew] = KernelsAt.try_emplace({Site.At, Site.In});
  std::vector<Functions> &ByWay = Entry->second;
  if (IsNew)
    forEachScope(*Site.In, 0, [&](HostScope &Scope) {
      Scope.addFunctions(Kernel, {}, ByWay.emplace_back());
      return ByWay.size() < budget::CallsPerSite;
    });
  return ByWay;
}

SitePlans LaunchSites::plans(const FunctionDecl &Kernel,
                             const ParameterScalars &Parameters,
                             const TargetSizes &Sizes) {
  std::vector<Call> Candidates = Launches.lookup(Kernel.getCanonicalDecl());
  llvm::append_range(Candidates, Launches.lookup(nullptr));
  SitePlans Plans;

  for (const Call &Site : Candidates) {
    const auto &At = *cast<CallExpr>(Site.At);
    LaunchSyntax Syntax = launchSyntax(At).value_or(LaunchSyntax());
    ArrayRef<Functions> ByWay = kernelsAt(Site, *Syntax.Kernel);
    size_t Way = 0;
    addPlans(
        Site, Sizes,
        [&](HostScope &Scope) -> std::optional<LaunchPlan> {
          const Functions &Chosen = ByWay[Way++];
          if (!Chosen.contains(Kernel.getCanonicalDecl()))
            return std::nullopt;
          LaunchPlan Plan{{},
                          axesOf(Scope, *Syntax.Grid, "gridDim"),
                          axesOf(Scope, *Syntax.Block, "blockDim")};
          readArguments(Scope, At, Syntax, Parameters, Kernel.getASTContext(),
                        Plan);
          Plan.SharedBytes = sharedBytesOf(Scope, *Syntax.SharedBytes);
          Plan.Cluster = Scope.clusterOf(*Syntax.Grid, At);
          Plan.OptIn = optInOf(Kernel, Site);
          Plan.ChoosesKernel = Chosen.size() > 1;
          return Plan;
        },
        Plans);
  }
  Plans.keepLargest();
  return Plans;
}

} // namespace roofline
