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

/// In parallel. A failure becomes a problem in that job's report.
std::vector<Report> compileAll(const Toolchain &Tools,
                               llvm::ArrayRef<Compilation> Jobs);

/// Counts the launches of \p Wanted, whose symbols are portable names.
llvm::Expected<std::vector<Report>>
countLaunches(const Report &Wanted, std::vector<Compilation> Jobs);

} // namespace roofline

#endif
