#ifndef ROOFLINE_TOOLS_CLANGD_RESULTS_H
#define ROOFLINE_TOOLS_CLANGD_RESULTS_H

#include "model/report/Report.h"
#include "tools/clangd/Document.h"

#include "llvm/ADT/StringMap.h"

namespace roofline {

/// What the editor and clangd have agreed on.
struct Features {
  Encoding Units = Encoding::Utf16;
  bool RelatedInformation = false, ActionLiterals = false, Lenses = false,
       LensRefresh = false, HintRefresh = false, MarkdownHover = false;
};

/// The report for one version of a document, and its places as the editor
/// counts them. Each view has a file of its own.
class Results {
public:
  Results(std::shared_ptr<const Document> File, Report Found, Documents Open,
          Features Editor);

  llvm::json::Array diagnostics();
  /// Empty unless a kernel's name stands there.
  std::string hoverText(llvm::lsp::Position At);
  /// A few words for each kernel, as code lenses or as inlay hints.
  llvm::json::Array lenses();
  llvm::json::Array hints(const llvm::lsp::Range &Within);
  llvm::json::Array actions(const llvm::lsp::Range &Within);

private:
  /// A finding, and where this document shows it.
  struct Shown {
    const Finding *What;
    const KernelReport *Kernel;
    Location At;
  };

  const Document &documentOf(const Location &Where);
  bool isHere(const Location &Where);
  llvm::lsp::Position positionOf(const Location &Where);
  /// The name, number or sign that starts there.
  llvm::lsp::Range tokenAt(const Location &Where);
  llvm::json::Object diagnosticOf(const Shown &Each);
  llvm::json::Object diagnosticAt(const Location &At, const Note &What,
                                  llvm::ArrayRef<Note> Notes);
  std::map<Location, std::string> captions();

  std::shared_ptr<const Document> File;
  Report Found;
  Documents Open;
  Features Editor;
  llvm::StringMap<std::shared_ptr<const Document>> ByName;
  std::vector<Shown> Findings;
};

} // namespace roofline

#endif
