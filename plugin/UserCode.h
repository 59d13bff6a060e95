#ifndef ROOFLINE_PLUGIN_USERCODE_H
#define ROOFLINE_PLUGIN_USERCODE_H

#include "llvm/ADT/SetVector.h"

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace clang {
class CallExpr;
class CodeGenerator;
class CXXMethodDecl;
class CXXRecordDecl;
class FunctionDecl;
class QualType;
} // namespace clang

namespace roofline {

/// The code that a kernel's author would point at. For
///
///   void triad(...) { Kokkos::parallel_for("add", n, KOKKOS_LAMBDA(int i)
///   {...}); }
///
/// that is not Kokkos's __global__ function, but the lambda.
struct UserCode {
  const clang::FunctionDecl *Kernel = nullptr;
  /// The call operator of the lambda or functor that it runs, if it runs one.
  const clang::CXXMethodDecl *Callable = nullptr;
  /// The call of a library that launches it, and the function with that call.
  const clang::CallExpr *Call = nullptr;
  const clang::FunctionDecl *Caller = nullptr;
  /// Set for a kernel that the library holds beside the one for the same code.
  bool IsSpare = false;

  bool isLambda() const;
  /// The named function round the lambda, or the caller; null if there is none.
  const clang::FunctionDecl *enclosingFunction() const;
};

/// Leaves the call to LibraryLaunches.
UserCode userCodeOf(const clang::FunctionDecl &Kernel,
                    const llvm::Function &Body,
                    clang::CodeGenerator &Generator);

using ClassSet = llvm::SmallSetVector<const clang::CXXRecordDecl *, 8>;

/// The classes that a type or an instantiation is made from, at any depth.
ClassSet classesIn(clang::QualType T);
ClassSet classesIn(const clang::FunctionDecl &Function);

} // namespace roofline

#endif
