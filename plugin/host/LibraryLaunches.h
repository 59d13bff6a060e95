#ifndef ROOFLINE_PLUGIN_HOST_LIBRARYLAUNCHES_H
#define ROOFLINE_PLUGIN_HOST_LIBRARYLAUNCHES_H

#include "plugin/UserCode.h"
#include "plugin/host/LaunchSites.h"

namespace roofline {

/// Reads the launch of a library's kernel from the user's call of the library:
///
///   Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { a(i) = s * b(i); });
///
/// The call gives n and s, and Frameworks.def the rest.
class LibraryLaunches {
public:
  explicit LibraryLaunches(LaunchSites &Sites) : Sites(Sites) {}

  /// Also fills in the call of \p Origin. Nothing if no convention applies.
  std::optional<SitePlans> plans(UserCode &Origin, const llvm::Function &Body,
                                 const ParameterScalars &Parameters);

private:
  bool launches(const LaunchSites::Call &Site, const UserCode &Origin);

  LaunchSites &Sites;
  /// By the library's function.
  std::map<const clang::FunctionDecl *,
           llvm::DenseSet<const clang::FunctionDecl *>>
      KernelsBehind;
  /// The calls that have their kernel.
  llvm::DenseSet<const clang::Expr *> Served;
};

/// Adds the scalars of a functor that Kokkos passes in constant memory.
void addHiddenParameter(const clang::FunctionDecl &Kernel,
                        const llvm::Module &Code, bool AsNvcc,
                        ParameterScalars &Parameters);

} // namespace roofline

#endif
