#ifndef ROOFLINE_TOOLS_PROFILE_PROFILE_H
#define ROOFLINE_TOOLS_PROFILE_PROFILE_H

#include "tools/Exit.h"

namespace roofline {

struct ProfileOptions {
  std::string Mode = "flop", GpuName, KernelPattern, Output = "roofline.csv";
  std::vector<std::string> GpuFiles, Program;
  unsigned LaunchCount = 0;
  bool IsDryRun = false;
};

ExitStatus runProfile(const ProfileOptions &Options);

} // namespace roofline

#endif
