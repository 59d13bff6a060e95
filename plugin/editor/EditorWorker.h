#ifndef ROOFLINE_PLUGIN_EDITOR_EDITORWORKER_H
#define ROOFLINE_PLUGIN_EDITOR_EDITORWORKER_H

#include "engine/FileModel.h"
#include "engine/Question.h"
#include "plugin/editor/ForkServer.h"

#include "clang/Basic/FileEntry.h"

namespace clang {
class CompilerInstance;
class TextDiagnosticBuffer;
} // namespace clang

namespace roofline {

class HeaderLookups;

/// Turns a compile into a worker of `roofline clangd`. The parse stops after
/// the edited file's includes. For each new text, a copy of the process writes
/// that over the rest of the file and parses on. So the headers are read once,
/// with their function bodies and comments, and the result is the compiler's.
class EditorWorker {
public:
  /// Reads the editor's buffers, and replaces the compiler's input.
  explicit EditorWorker(clang::CompilerInstance &Compiler);

  const Setup &setup() const { return For; }
  bool isForHover() const { return Request && Request->ForHover; }
  /// Replies, and so does not return, if there is nothing to analyse.
  void requireCode() const;
  /// Drops the kernels that have no code in the edited file.
  void focus(FileModel &Code) const;
  /// \p ByHost is of a parse for the host.
  [[noreturn]] void finish(const Report &Found, const FilesRead &ByHost) const;

private:
  class Pause;
  class Reads;

  void resumeWithNextText();
  bool isEdited(llvm::StringRef Path) const;
  /// The digests of the files that were read, and "" where one would have been.
  std::map<std::string, std::string> inputs() const;

  clang::CompilerInstance &Compiler;
  ForkServer Server;
  clang::TextDiagnosticBuffer *Errors;
  clang::OptionalFileEntryRef Edited;
  /// The edited file as clang sees it, with spaces after it to grow into.
  llvm::MutableArrayRef<char> Room;
  Setup For;
  std::string Preamble;
  std::map<std::string, std::string> Inputs;
  const HeaderLookups *Lookups = nullptr;
  std::optional<WorkerRequest> Request;
};

} // namespace roofline

#endif
