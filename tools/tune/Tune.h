#ifndef ROOFLINE_TOOLS_TUNE_TUNE_H
#define ROOFLINE_TOOLS_TUNE_TUNE_H

// `roofline tune` asks for the expected time of each variant of one kernel, all
// on the same problem, and ranks them:
//
//   roofline tune k.cu -D TILE=16,32 --block TILE,4 --block TILE,8
//
// Variants.h makes the combinations, and Expression.h their sizes.

#include "tools/Exit.h"
#include "tools/compile/Compilation.h"

namespace roofline {

struct TuneOptions {
  std::vector<std::string> Macros, Blocks, GpuFiles, Args, CompilerFlags;
  std::string File, BuildFolder, GpuName, KernelName, Grid, SharedBytes,
      ConfigPath, Format = "text";
  size_t Shown = 20;
  CompileOptions Compiling;
};

ExitStatus runTune(const TuneOptions &Options);

} // namespace roofline

#endif
