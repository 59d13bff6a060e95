#ifndef ROOFLINE_PLUGIN_HOST_SITEPLANS_H
#define ROOFLINE_PLUGIN_HOST_SITEPLANS_H

#include "passes/launch/LaunchPlan.h"

namespace roofline {

/// The distinct launches of one kernel, in the order of the source.
struct SitePlans {
  std::vector<LaunchPlan> Kept;
  int64_t LeftOut = 0;

  /// A launch that is here already only adds its callers.
  void add(LaunchPlan Plan, const TargetSizes &Sizes);
  /// Where there are too many, the largest stay.
  void keepLargest();

  std::map<std::string, size_t> ByFingerprint;
};

} // namespace roofline

#endif
