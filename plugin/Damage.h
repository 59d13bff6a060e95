#ifndef ROOFLINE_PLUGIN_DAMAGE_H
#define ROOFLINE_PLUGIN_DAMAGE_H

#include "engine/FileModel.h"
#include "plugin/ParseErrors.h"

#include "llvm/ADT/MapVector.h"

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace roofline {

/// What a file's errors have spoilt. A kernel that reaches a spoilt function is
/// left out, and the others are still counted.
class Damage {
public:
  Damage() = default;
  Damage(clang::ASTContext &Ast, std::vector<ParseError> Errors);

  /// Without those in templates that nothing uses, which nvcc lets pass.
  llvm::ArrayRef<ParseError> errors() const { return Errors; }

  /// Empties the spoilt functions, on which a code generator would crash.
  void emptyFunctions() const;
  /// For an error that only the code generator finds.
  void addCodeError(clang::SourceLocation At, Note Said);
  /// Gives their defects to the kernels that reach spoilt code, takes the
  /// bodies from the other functions that do, and adds what else there is to
  /// say.
  void blame(clang::CodeGenerator &Generator, FileModel &Model) const;

private:
  class Finder;
  const Note *causeIn(const clang::FunctionDecl &Function) const;

  std::vector<ParseError> Errors;
  llvm::MapVector<clang::FunctionDecl *, Note> Spoilt;
  std::vector<std::pair<clang::SourceLocation, Note>> CodeErrors;
  /// An error that may have changed what any other code means, or cost a
  /// launch.
  std::optional<Note> Pervasive;
};

} // namespace roofline

#endif
