#ifndef ROOFLINE_TOOLS_CLANGD_DOCUMENT_H
#define ROOFLINE_TOOLS_CLANGD_DOCUMENT_H

#include "llvm/Support/LSP/Protocol.h"

#include <map>

namespace roofline {

/// What a position's character counts.
enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

/// One version of a file in the editor.
struct Document {
  void setText(llvm::StringRef Text);
  std::string text() const;
  void apply(const llvm::lsp::TextDocumentContentChangeEvent &Change,
             Encoding Units);

  /// Without its line ending; empty past the last.
  llvm::StringRef line(size_t Index) const;
  llvm::StringRef lineEnding() const;
  /// The bytes before a position on its line, and the reverse.
  size_t bytesBefore(llvm::lsp::Position At, Encoding Units) const;
  llvm::lsp::Position positionOf(size_t Line, size_t Bytes,
                                 Encoding Units) const;

  std::string Uri, Path, RealPath, Language;
  int64_t Version = 0;
  /// Rises with each version of any document.
  int64_t Serial = 0;
  /// Each but the last has its line ending.
  std::vector<std::string> Lines{""};
};

/// By real path.
using Documents = std::map<std::string, std::shared_ptr<const Document>>;

/// The editor's version of a file, or else the saved one, or else an empty one.
std::shared_ptr<const Document> documentAt(llvm::StringRef Path,
                                           const Documents &Open);

/// Nothing unless it names a local file.
std::optional<std::string> pathOfUri(llvm::StringRef Uri);
std::string uriOfPath(llvm::StringRef Path);

} // namespace roofline

#endif
