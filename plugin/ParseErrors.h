#ifndef ROOFLINE_PLUGIN_PARSEERRORS_H
#define ROOFLINE_PLUGIN_PARSEERRORS_H

#include "model/report/Report.h"

#include "clang/Basic/Diagnostic.h"

namespace clang {
class CompilerInstance;
class FunctionDecl;
} // namespace clang

namespace roofline {

struct ParseError {
  Note Said;
  /// The functions round it, innermost first.
  llvm::SmallVector<const clang::FunctionDecl *, 2> In;
  /// It and its notes.
  std::vector<clang::StoredDiagnostic> Diagnostics;
};

/// Stands between clang and whatever shows its errors, for the command and the
/// editor. It drops those that are no errors to nvcc, and may hold back the
/// rest until it is known which of them matter.
class ParseErrors : public clang::DiagnosticConsumer {
public:
  ParseErrors(clang::CompilerInstance &Compiler, bool AsNvcc, bool HoldsBack);

  /// Whether a header is missing, or the source itself says #error.
  bool spoilsFile() const { return SpoilsFile; }
  /// Steps aside, and hands over what it held back.
  std::vector<ParseError> stepAside();
  /// After stepAside().
  void show(llvm::ArrayRef<ParseError> Errors) const;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Severity,
                        const clang::Diagnostic &Said) override;
  /// So that no limit on errors ends the parse.
  bool IncludeInDiagnosticCounts() const override { return false; }

private:
  clang::CompilerInstance &Compiler;
  bool AsNvcc, HoldsBack;
  clang::DiagnosticConsumer *Shower;
  bool OwnsShower;
  bool DropsNotes = false, SpoilsFile = false;
  std::vector<ParseError> Held;
};

} // namespace roofline

#endif
