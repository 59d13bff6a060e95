#ifndef ROOFLINE_TOOLS_RUN_RUN_H
#define ROOFLINE_TOOLS_RUN_RUN_H

#include "runtime/format/TraceFormat.h"
#include "tools/compile/Compilation.h"

#include <string>
#include <vector>

namespace roofline {

struct RunOptions {
  std::string BuildFolder, Output = DefaultTraceFolder;
  std::vector<std::string> Sources, Program;
  bool PrintsEnvironment = false;
  CompileOptions Compiling;
};

/// Becomes the program, so it only returns if that cannot be started, or with
/// PrintsEnvironment.
int runProgram(const RunOptions &Options);

} // namespace roofline

#endif
