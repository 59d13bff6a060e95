#ifndef ROOFLINE_TOOLS_IMPORT_MERGE_H
#define ROOFLINE_TOOLS_IMPORT_MERGE_H

#include "tools/import/Samples.h"

namespace roofline {

/// Some calls of a kernel, with the means of their normalised readings.
struct ProfiledLaunch : Sample {
  /// Of single calls, where the files have those.
  std::optional<double> LowNs, HighNs;
};

struct ProfiledKernel {
  /// As the first file spells it.
  std::string Name;
  std::vector<ProfiledLaunch> Launches;
};

struct ProfiledGpu {
  /// Empty, and 0, if no file says.
  std::string Device;
  int Capability = 0;
  std::vector<ProfiledKernel> Kernels;
};

/// Joins the tables of \p Read by device and kernel, and empties them.
std::vector<ProfiledGpu> mergeSamples(Samples &Read);

/// The mean of \p Launches by calls. It has a shape if they all have that one.
ProfiledLaunch pool(llvm::ArrayRef<const ProfiledLaunch *> Launches,
                    Samples &Names);

} // namespace roofline

#endif
