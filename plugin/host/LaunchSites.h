#ifndef ROOFLINE_PLUGIN_HOST_LAUNCHSITES_H
#define ROOFLINE_PLUGIN_HOST_LAUNCHSITES_H

// This folder reads host code for what it says of each launch. From
//
//   int n = argc > 1 ? atoi(argv[1]) : 4096;
//   scale<<<(n + 255) / 256, 256>>>(x, n);
//
// it makes a LaunchPlan whose grid is a tree over one unknown, n, which starts
// out as 4096. LaunchSites finds the launches, a HostScope turns expressions
// into trees, and a BodyIndex says where variables change. It is no second
// compiler: what it cannot be sure of stays unknown.

#include "plugin/host/HostScope.h"
#include "plugin/host/SitePlans.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace roofline {

/// The scalars of each parameter of a kernel.
using ParameterScalars = std::vector<std::vector<SourceInput>>;

/// An argument that is forwarded is converted later, out of sight.
Size asInput(Size Tree, const KernelInput &Input);

/// Finds kernel launches in the user's host code.
class LaunchSites {
public:
  struct Call {
    /// A call, or a generic lambda that code out of sight calls.
    const clang::Expr *At;
    const clang::FunctionDecl *In;
    /// The call operator of the lambda round it, if In is not that.
    const clang::FunctionDecl *InLambda = nullptr;
  };

  explicit LaunchSites(clang::ASTContext &Ast);

  /// One plan for each launch, and for each way that the function round it is
  /// called, up to a limit.
  SitePlans plans(const clang::FunctionDecl &Kernel,
                  const ParameterScalars &Parameters, const TargetSizes &Sizes);

  /// Adds the plan that \p Read gives, if any, for each way of reaching \p
  /// Site.
  void addPlans(const Call &Site, const TargetSizes &Sizes,
                llvm::function_ref<std::optional<LaunchPlan>(HostScope &)> Read,
                SitePlans &Into);

  /// The user's calls into libraries that launch kernels.
  llvm::ArrayRef<Call> libraryCalls() const { return LibraryCalls; }

  /// The templates and functors that may be part of no kernel in this file.
  llvm::ArrayRef<const clang::FunctionDecl *> unusedCode() const {
    return UnusedCode;
  }

  /// The host functions that the plans so far have looked into.
  auto functionsRead() const { return Indexes.functions(); }
  /// The kernels that the user's code names.
  auto launchable() const { return llvm::make_first_range(OtherUses); }
  /// Every declaration of a kernel in the user's code, templates included.
  llvm::ArrayRef<const clang::FunctionDecl *> kernels() const {
    return Kernels;
  }

private:
  class Collector;

  /// Until \p Visit returns false.
  using Functions = llvm::DenseSet<const clang::FunctionDecl *>;
  /// What \p Kernel may be, for each way that forEachScope() finds to \p Site.
  const std::vector<Functions> &kernelsAt(const Call &Site,
                                          const clang::Expr &Kernel);
  bool forEachScope(const clang::FunctionDecl &Function, int Depth,
                    llvm::function_ref<bool(HostScope &)> Visit);
  std::optional<int64_t> bytesAllowedBy(const Call &Setting);
  SharedOptIn optInOf(const clang::FunctionDecl &Kernel, const Call &Site);

  BodyIndexes Indexes;
  std::map<std::pair<const void *, const void *>, std::vector<Functions>>
      KernelsAt;
  std::vector<const clang::FunctionDecl *> Kernels, UnusedCode;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Call>> Callers;
  /// By the kernel's first declaration; under null, those through a variable.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Call>> Launches;
  /// The calls that set a kernel's attributes.
  std::vector<Call> AttributeCalls;
  std::map<std::pair<const void *, const void *>, std::optional<int64_t>>
      AllowedBytes;
  std::vector<Call> LibraryCalls;
  /// How often each kernel is named, but in a launch or one of those calls.
  llvm::DenseMap<const clang::FunctionDecl *, int> OtherUses;
  bool HasMain = false, CallsOtherFile = false;
};

} // namespace roofline

#endif
