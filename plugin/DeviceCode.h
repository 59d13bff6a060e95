#ifndef ROOFLINE_PLUGIN_DEVICECODE_H
#define ROOFLINE_PLUGIN_DEVICECODE_H

#include "engine/FileModel.h"
#include "plugin/Damage.h"
#include "plugin/host/PassDifferences.h"

#include "clang/Basic/SourceLocation.h"

#include <functional>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace roofline {

/// What the parser handed on, kept to be played to a code generator later.
struct ParseLog {
  std::vector<std::function<void(clang::ASTConsumer &)>> Events;
  std::vector<clang::SourceRange> Annotations;
  Damage Errors;
  std::shared_ptr<const ArchDependentText> ArchDependent;
  bool AsNvcc = false;
};

/// Generates IR with a private code generator and options, so that the counts
/// do not depend on -O or -g, and joins it with what the AST knows. It changes
/// the AST and frees nothing: run it in a process of its own. \p ByHost gets
/// what a parse for the host reads.
FileModel generateDeviceCode(clang::CompilerInstance &Compiler,
                             const ParseLog &Log, FilesRead &ByHost);

} // namespace roofline

#endif
