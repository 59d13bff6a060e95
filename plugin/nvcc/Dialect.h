#ifndef ROOFLINE_PLUGIN_NVCC_DIALECT_H
#define ROOFLINE_PLUGIN_NVCC_DIALECT_H

// Makes clang read a file as nvcc would, for the command and the editor. A
// user's own compile never comes here. The headers in share/roofline do what a
// header can; this folder does the rest:
//
//   #ifdef __NVCC__                          MacroViews.cpp
//   asm("mov.u32 %0, %smid;" : "=r"(sm));    TokenRepairs.cpp
//   __shared__ cuda::barrier<...> ready;     Attributes.cpp
//   pool.allocate<G::tile>()                 Typenames.cpp
//   #pragma unroll above no loop             isValidForNvcc()

#include "llvm/ADT/DenseSet.h"

#include <vector>

namespace clang {
class CompilerInstance;
class Decl;
class DeclGroupRef;
class Diagnostic;
class IdentifierInfo;
class Sema;
class TagDecl;
} // namespace clang

namespace roofline {

/// The names of the members of all classes so far, by kind.
struct MemberNames {
  llvm::DenseSet<const clang::IdentifierInfo *> Types, Values, Templates;
};

class NvccDialect {
public:
  /// Before any source is read. It must outlive the parse.
  explicit NvccDialect(clang::CompilerInstance &Compiler);

  void classWasDefined(clang::TagDecl &Class);
  void declared(clang::DeclGroupRef Group);
  /// When all is read.
  void finish();

private:
  clang::CompilerInstance &Compiler;
  /// With the instantiations of templates, which no scope lists.
  std::vector<clang::Decl *> Definitions;
  MemberNames Members;
};

/// Whether an error is about something that nvcc accepts, and leaves the code
/// with nvcc's meaning.
bool isValidForNvcc(const clang::Diagnostic &Error,
                    clang::CompilerInstance &Compiler);

// For NvccDialect.
void restoreSharedVariables(clang::Decl &Scope);
void restoreExternalFunctions(clang::Decl &Scope);
void addTypenames(clang::Sema &Actions, const MemberNames &Members,
                  clang::Decl &Scope);
void switchMacroViews(clang::CompilerInstance &Compiler);
void repairTokens(
    clang::CompilerInstance &Compiler,
    const llvm::DenseSet<const clang::IdentifierInfo *> &MemberTemplates);

} // namespace roofline

#endif
