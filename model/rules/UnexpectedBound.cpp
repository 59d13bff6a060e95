#include "model/rules/Rules.h"

namespace roofline {

std::optional<Finding> checkUnexpectedBound(const RuleInput &In) {
  if (!In.Settings.Expected)
    return std::nullopt;
  bool WantsMemory = In.Settings.Expected == Boundedness::Memory;
  for (const LaunchReport &Launch : In.Kernel.Launches) {
    if (Launch.Result.Bound !=
        (WantsMemory ? Boundedness::Compute : Boundedness::Memory))
      continue;
    Finding Found{"", In.Kernel.Where,
                  describeVerdict(In.Kernel, Launch, In.Context),
                  explainLaunch(In.Kernel, Launch)};
    std::string Wanted = WantsMemory ? "memory" : "compute";
    Found.Message += ", but it is expected to be " + Wanted + "-bound";
    Found.Notes.push_back({In.Settings.ExpectedAt, "the expectation is here"});
    return Found;
  }
  return std::nullopt;
}

} // namespace roofline
