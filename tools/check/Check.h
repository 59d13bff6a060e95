#ifndef ROOFLINE_TOOLS_CHECK_CHECK_H
#define ROOFLINE_TOOLS_CHECK_CHECK_H

#include "tools/Exit.h"

namespace roofline {

struct CheckOptions {
  std::vector<std::string> Files, GpuNames, GpuFiles, CompilerFlags;
  std::string BuildFolder, BaselinePath, Tolerance, Revision, Shard,
      CacheFolder, ConfigPath, Format = "text";
  unsigned Threads = 0;
  bool UpdatesBaseline = false, Merges = false, SkipsCache = false,
       BuiltinHeaders = false, Verbose = false;
};

ExitStatus runCheck(CheckOptions Options);

} // namespace roofline

#endif
