#ifndef ROOFLINE_PLUGIN_LIBRARIES_H
#define ROOFLINE_PLUGIN_LIBRARIES_H

#include "plugin/Places.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"

namespace roofline {

/// Empty for a declaration that is in none.
inline llvm::StringRef outermostNamespaceOf(const clang::Decl &D) {
  llvm::StringRef Outermost;
  for (const clang::DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = llvm::dyn_cast<clang::NamespaceDecl>(Scope))
      Outermost = Namespace->getName();
  return Outermost;
}

/// Whether \p D is not the user's own code.
inline bool isInLibrary(const clang::Decl &D) {
  const clang::SourceManager &Sources = D.getASTContext().getSourceManager();
  if (Sources.isInMainFile(Sources.getExpansionLoc(D.getLocation())))
    return false;
  return isInSystemHeader(D) ||
         llvm::is_contained({"cub", "thrust", "cutlass", "cute", "Kokkos",
                             "desul", "RAJA", "camp", "amrex"},
                            outermostNamespaceOf(D));
}

} // namespace roofline

#endif
