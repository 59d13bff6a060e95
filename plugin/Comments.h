#ifndef ROOFLINE_PLUGIN_COMMENTS_H
#define ROOFLINE_PLUGIN_COMMENTS_H

#include "model/settings/Annotation.h"
#include "plugin/UserCode.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
} // namespace clang

namespace roofline {

/// The `// roofline:` comments of a translation unit, and what they apply to.
class Comments {
public:
  Comments(llvm::ArrayRef<clang::SourceRange> Found,
           llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
           const clang::ASTContext &Ast);

  /// Those in front of any declaration of the kernel or of its template, of its
  /// functor, or of the function round its lambda; and those above a statement
  /// in which it is the first of \p All.
  KernelSettings claim(const UserCode &Kernel,
                       llvm::ArrayRef<UserCode> All = {});

  /// Allows comments at and in code that only other files may make kernels of.
  void excuse(const clang::FunctionDecl &Function);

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
    /// The end of the next statement, or of its line if that is later.
    unsigned StatementEnd;
    bool Claimed = false;
  };

  bool heads(const Entry &Comment, const clang::Decl *D) const;

  const clang::ASTContext &Ast;
  std::vector<Entry> Entries;
  DataHints Hints;
  std::vector<Note> Malformed;
};

} // namespace roofline

#endif
