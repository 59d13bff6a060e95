#ifndef ROOFLINE_PLUGIN_HOST_PASSDIFFERENCES_H
#define ROOFLINE_PLUGIN_HOST_PASSDIFFERENCES_H

// The plugin runs in the device pass, but the host pass is the one that
// launches. Most files read the same in both; this finds those that may not.

#include "clang/Basic/SourceLocation.h"

#include <memory>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace roofline {

/// The text that depends on __CUDA_ARCH__, or on a macro that does: whole #if
/// groups with code in them, and uses of such macros.
using ArchDependentText = std::vector<clang::SourceRange>;

/// The result grows while \p Reader goes on.
std::shared_ptr<const ArchDependentText>
watchArchMacros(clang::Preprocessor &Reader);

/// Whether the user's host code, or a function in \p Read, may mean something
/// else in the host pass.
bool hostMayDiffer(clang::ASTContext &Ast, const ArchDependentText &Text,
                   llvm::ArrayRef<const clang::FunctionDecl *> Read);

/// A kernel, or a function that the host cannot call.
bool isDeviceOnly(const clang::Decl &Function);

} // namespace roofline

#endif
