#ifndef ROOFLINE_TOOLS_COMPILE_COMPILATION_H
#define ROOFLINE_TOOLS_COMPILE_COMPILATION_H

#include <string>
#include <vector>

namespace roofline {

/// One file of a build, and the GPU that it is read for.
struct Compilation {
  std::string File;
  std::vector<std::string> CompilerFlags;
  /// Empty ones are left to the settings file.
  std::string GpuName, ConfigPath;
  std::vector<std::string> GpuFiles;
  /// Those of the build's flags that clang does not get.
  std::vector<std::string> DroppedFlags;
  /// Why its command could not be read, if it could not.
  std::string Defect;
  /// The files that its command takes flags from.
  std::vector<std::string> ResponseFiles;
};

/// What all the subcommands that read sources take.
struct CompileOptions {
  /// 0 for all cores.
  unsigned Threads = 0;
  /// Empty for the usual one.
  std::string CacheFolder;
  bool SkipsCache = false, BuiltinHeaders = false, SkipsPtxas = false,
       Verbose = false;
  /// Whether clang's messages are left out. A failure still gives its first.
  bool HidesDiagnostics = false;
};

} // namespace roofline

#endif
