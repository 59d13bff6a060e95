#include "plugin/LaunchSites.h"

#include "plugin/Places.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace roofline {
namespace {

constexpr size_t MaxLaunchesPerKernel = 8, MaxCallersFollowed = 4;
constexpr int MaxCallDepth = 3;

/// Where a launch keeps its parts.
struct LaunchSyntax {
  const Expr *Kernel = nullptr;
  /// Both are the configuration struct, for the Ex forms.
  const Expr *Grid = nullptr, *Block = nullptr;
  ArrayRef<const Expr *> Arguments;
  /// In place of Arguments: an array of pointers to them.
  const Expr *ArgumentArray = nullptr;
};

std::optional<LaunchSyntax> launchSyntax(const CallExpr &Call) {
  ArrayRef<const Expr *> Args(Call.getArgs(), Call.getNumArgs());
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call))
    return LaunchSyntax{Call.getCallee(), Chevrons->getConfig()->getArg(0),
                        Chevrons->getConfig()->getArg(1), Args};
  const FunctionDecl *Callee = Call.getDirectCallee();
  StringRef Name = Callee && Callee->getIdentifier() ? Callee->getName() : "";
  Name.consume_back("_ptsz");
  if ((Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel") &&
      Args.size() >= 4)
    return LaunchSyntax{Args[0], Args[1], Args[2], {}, Args[3]};
  if (Name == "cudaLaunchKernelEx" && Args.size() >= 2)
    return LaunchSyntax{Args[1], Args[0], Args[0], Args.drop_front(2)};
  if (Name == "cudaLaunchKernelExC" && Args.size() == 3)
    return LaunchSyntax{Args[1], Args[0], Args[0], {}, Args[2]};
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

const FieldDecl *fieldNamed(QualType T, StringRef Name) {
  if (const RecordDecl *Record = T->getAsRecordDecl())
    for (const FieldDecl *Field : Record->fields())
      if (Field->getName() == Name)
        return Field;
  return nullptr;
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

/// An argument that is forwarded is converted later, out of sight.
Size asInput(Size Tree, const KernelInput &Input) {
  if (Input.Type == KernelInput::Boolean)
    return Tree;
  return sizeOperation(
      Input.Type == KernelInput::Real ? SizeExpr::ToReal : SizeExpr::ToInteger,
      {std::move(Tree)}, 8 * Input.Bytes, Input.Type == KernelInput::Signed);
}

void readArguments(HostScope &Scope, const CallExpr &Call,
                   const LaunchSyntax &Syntax,
                   const ParameterScalars &Parameters, ASTContext &Ast,
                   LaunchPlan &Into) {
  SmallVector<const Expr *> Values(Syntax.Arguments);
  const Stmt *ReadAt = nullptr;
  if (Syntax.ArgumentArray) {
    auto [Array, Owner] = Scope.origin(*Syntax.ArgumentArray);
    if (const auto *List = dyn_cast<InitListExpr>(Array);
        List && Owner == &Scope)
      for (const Expr *Pointer : List->inits())
        Values.push_back(pointee(*Pointer));
    ReadAt = &Call;
  }
  for (auto [Value, Scalars] : llvm::zip(Values, Parameters))
    for (const auto &[Input, Path] :
         Value ? ArrayRef(Scalars) : ArrayRef<SourceInput>()) {
      if (Input.Type != KernelInput::Pointer)
        Into.Args[Input.Name] =
            asInput(Scope.size(*Value, Path, ReadAt), Input);
      else if (Path.empty() && Value->IgnoreParenCasts()->isNullPointerConstant(
                                   Ast, Expr::NPC_ValueDependentIsNotNull))
        Into.Args[Input.Name] = constantSize(Integer(0));
    }
}

} // namespace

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
    if (Function && Function->isDependentContext())
      return true;
    llvm::SaveAndRestore Inside(Current, Function ? Function : Current);
    return RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitCallExpr(CallExpr *At) {
    if (!Current || At->isInstantiationDependent())
      return true;
    if (std::optional<LaunchSyntax> Syntax = launchSyntax(*At))
      Into.Launches[namedFunction(*Syntax->Kernel)].push_back({At, Current});
    else if (const FunctionDecl *Callee = At->getDirectCallee();
             Callee && !isa<CXXOperatorCallExpr>(At))
      Into.Callers[Callee->getCanonicalDecl()].push_back({At, Current});
    return true;
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

private:
  LaunchSites &Into;
  const FunctionDecl *Current = nullptr;
};

LaunchSites::LaunchSites(ASTContext &Ast) { Collector(*this).TraverseAST(Ast); }

void LaunchSites::forEachScope(const FunctionDecl &Function, int Depth,
                               llvm::function_ref<void(HostScope &)> Visit) {
  size_t Followed = 0;
  if (Depth < MaxCallDepth &&
      (!Function.param_empty() || Function.isCXXInstanceMember()))
    for (const Call &From : Callers.lookup(Function.getCanonicalDecl())) {
      if (From.In == &Function || Indexes.of(*From.In).isDead(*From.At) ||
          ++Followed > MaxCallersFollowed)
        continue;
      forEachScope(*From.In, Depth + 1, [&](HostScope &Outer) {
        HostScope Scope(Indexes, Function, &Outer, From.At);
        Visit(Scope);
      });
    }
  if (Followed == 0) {
    HostScope Scope(Indexes, Function);
    Visit(Scope);
  }
}

std::vector<LaunchPlan> LaunchSites::plans(const FunctionDecl &Kernel,
                                           const ParameterScalars &Parameters) {
  ASTContext &Ast = Kernel.getASTContext();
  std::vector<Call> Candidates = Launches.lookup(Kernel.getCanonicalDecl());
  llvm::append_range(Candidates, Launches.lookup(nullptr));
  std::vector<LaunchPlan> Plans;
  std::set<std::string> Seen;
  for (const Call &Site : Candidates) {
    std::optional<LaunchSyntax> Syntax = launchSyntax(*Site.At);
    if (!Syntax || Plans.size() == MaxLaunchesPerKernel ||
        Indexes.of(*Site.In).isDead(*Site.At))
      continue;
    forEachScope(*Site.In, 0, [&](HostScope &Scope) {
      if (Plans.size() == MaxLaunchesPerKernel ||
          namedFunction(*Scope.origin(*Syntax->Kernel).first) !=
              Kernel.getCanonicalDecl())
        return;
      LaunchPlan Plan{placeOf(Ast.getSourceManager(), Site.At->getBeginLoc()),
                      axesOf(Scope, *Syntax->Grid, "gridDim"),
                      axesOf(Scope, *Syntax->Block, "blockDim")};
      readArguments(Scope, *Site.At, *Syntax, Parameters, Ast, Plan);
      if (Seen.insert(fingerprint(Plan)).second)
        Plans.push_back(std::move(Plan));
    });
  }
  return Plans;
}

} // namespace roofline
