#ifndef ROOFLINE_PLUGIN_HOST_HOSTPASS_H
#define ROOFLINE_PLUGIN_HOST_HOSTPASS_H

#include "engine/FileModel.h"
#include "plugin/host/LaunchSites.h"
#include "plugin/host/PassDifferences.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace roofline {

/// The launch sites of a file as the host pass sees them. Where the device
/// pass's AST may tell otherwise, the file is parsed again for the host. That
/// frees nothing: use it in a process of its own.
class HostPass {
public:
  /// \p InDevicePass has the sites of \p Compiler's own AST.
  HostPass(clang::CompilerInstance &Compiler, LaunchSites &InDevicePass,
           const ArchDependentText &Text, bool AsNvcc)
      : Compiler(Compiler), InDevicePass(InDevicePass), Text(Text),
        AsNvcc(AsNvcc) {}

  /// For a kernel of the device pass.
  SitePlans plans(const clang::FunctionDecl &Kernel,
                  const ParameterScalars &Parameters, const TargetSizes &Sizes);

  /// Those of the host's parse, if there was one.
  const FilesRead &headers() const { return Headers; }

private:
  void parse();

  clang::CompilerInstance &Compiler;
  LaunchSites &InDevicePass;
  const ArchDependentText &Text;
  bool AsNvcc;
  /// How many functions had been read when the passes were last compared.
  std::optional<size_t> Compared;
  bool IsParsed = false;
  std::optional<LaunchSites> Sites;
  /// By mangled name.
  std::map<std::string, const clang::FunctionDecl *> Kernels;
  /// The first error, if it may have changed the user's host code.
  std::string Failure;
  FilesRead Headers;
};

} // namespace roofline

#endif
