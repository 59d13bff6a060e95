#ifndef ROOFLINE_TOOLS_COMPILE_H
#define ROOFLINE_TOOLS_COMPILE_H

#include "model/Report.h"
#include "tools/Toolchain.h"

namespace roofline {

/// One run of clang with the plugin.
struct Compilation {
  std::string File;
  std::vector<std::string> CompilerFlags;
  /// Empty ones are left to the settings file.
  std::string GpuName, ConfigPath;
  std::vector<std::string> GpuFiles;
  /// Further arguments for the plugin, as NAME or NAME=VALUE.
  std::vector<std::string> PluginArguments;
  bool Verbose = false;
};

llvm::Expected<Report> compile(const Toolchain &Tools, const Compilation &Job);

} // namespace roofline

#endif
