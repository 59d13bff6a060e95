#ifndef ROOFLINE_TOOLS_CHECK_CHECK_H
#define ROOFLINE_TOOLS_CHECK_CHECK_H

#include "tools/Exit.h"
#include "tools/compile/Compilation.h"

namespace roofline {

struct CheckOptions {
  std::vector<std::string> Files, GpuNames, GpuFiles, CompilerFlags, Traces,
      Args;
  std::string BuildFolder, BaselinePath, Tolerance, Revision, Shard, ConfigPath,
      Format = "text";
  bool UpdatesBaseline = false, Merges = false, LibraryKernels = false;
  CompileOptions Compiling;
};

ExitStatus runCheck(CheckOptions Options);

} // namespace roofline

#endif
