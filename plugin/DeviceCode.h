#ifndef ROOFLINE_PLUGIN_DEVICECODE_H
#define ROOFLINE_PLUGIN_DEVICECODE_H

#include "plugin/Damage.h"
#include "plugin/SourceKernel.h"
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

struct DeviceCode {
  llvm::Module *Ir = nullptr;
  /// In source order.
  std::vector<SourceKernel> Kernels;
  std::vector<Note> Problems;
  /// What a parse for the host has read, and has looked for in vain.
  std::vector<std::string> HostFiles, HostAbsentPaths;
};

/// Generates IR with a private code generator and options, so that the counts
/// do not depend on -O or -g, and joins it with what the AST knows. It changes
/// the AST and frees nothing: run it in a process of its own.
DeviceCode generateDeviceCode(clang::CompilerInstance &Compiler,
                              const ParseLog &Log);

} // namespace roofline

#endif
