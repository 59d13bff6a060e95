#include "model/rules/Describe.h"
#include "model/rules/Rules.h"

namespace roofline {

std::vector<Finding> checkUnexpectedBound(const RuleInput &In) {
  bool WantsMemory = In.Settings.Expected == Boundedness::Memory;
  if (!In.Settings.Expected ||
      In.Launch.Result.Bound !=
          (WantsMemory ? Boundedness::Compute : Boundedness::Memory))
    return {};
  Finding Found{"", In.Kernel.Where,
                describeVerdict(In.Kernel, In.Launch, In.On.Name),
                explainLaunch(In.Kernel, In.Launch)};
  Found.Message += ", but it is expected to be " +
                   nameOf(*In.Settings.Expected).str() + "-bound";
  Found.Notes.push_back({In.Settings.ExpectedAt, "the expectation is here"});
  return {Found};
}

} // namespace roofline
