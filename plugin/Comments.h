#ifndef ROOFLINE_PLUGIN_COMMENTS_H
#define ROOFLINE_PLUGIN_COMMENTS_H

#include "model/settings/Annotation.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace roofline {

/// The `// roofline:` comments of a translation unit, and what they apply to.
class Comments {
public:
  Comments(llvm::ArrayRef<clang::SourceRange> Found,
           llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
           const clang::ASTContext &Ast);

  /// Those in front of any declaration of the kernel or of its template.
  KernelSettings claim(const clang::FunctionDecl &Kernel);
  const DataHints &hints() const { return Hints; }
  /// Malformed comments, and those that no kernel has claimed.
  std::vector<Note> problems() const;

private:
  struct Entry {
    Location Where;
    KernelSettings Settings;
    /// From the comment to the end of the next declaration's head.
    clang::FileID File;
    unsigned Begin, End;
    bool Claimed = false;
  };

  const clang::ASTContext &Ast;
  std::vector<Entry> Entries;
  DataHints Hints;
  std::vector<Note> Malformed;
};

} // namespace roofline

#endif
