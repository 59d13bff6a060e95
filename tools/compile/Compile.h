#ifndef ROOFLINE_TOOLS_COMPILE_COMPILE_H
#define ROOFLINE_TOOLS_COMPILE_COMPILE_H

#include "model/report/Report.h"
#include "tools/compile/Toolchain.h"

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
  /// Those of the build's flags that clang does not get.
  std::vector<std::string> DroppedFlags;
  /// Why its command could not be read, if it could not.
  std::string Defect;
  /// The files that its command takes flags from.
  std::vector<std::string> ResponseFiles;
};

class Cache;

/// A failure becomes a problem in the report.
Report compile(const Toolchain &Tools, const Compilation &Job,
               Cache *Stored = nullptr);

/// In parallel. With no \p Threads, on all cores.
std::vector<Report> compileAll(const Toolchain &Tools,
                               llvm::ArrayRef<Compilation> Jobs,
                               Cache *Stored = nullptr, unsigned Threads = 0);

/// Calls \p Work for each job's place, in parallel, with progress on a
/// terminal.
void forEachJob(llvm::ArrayRef<Compilation> Jobs, unsigned Threads,
                llvm::function_ref<void(size_t)> Work);

/// Counts the launches of \p Wanted, whose symbols are portable names.
llvm::Expected<std::vector<Report>>
countLaunches(const Report &Wanted, std::vector<Compilation> Jobs);

} // namespace roofline

#endif
