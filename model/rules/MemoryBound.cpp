#include "model/rules/Describe.h"
#include "model/rules/Rules.h"

namespace roofline {

std::vector<Finding> checkMemoryBound(const RuleInput &In) {
  // With expect=compute, roofline-unexpected-bound speaks instead. A copy
  // cannot be anything else, so saying so would be noise.
  if (In.Settings.Expected || In.Launch.Result.Bound != Boundedness::Memory ||
      total(In.Launch.Work.Flops) == 0)
    return {};
  Finding Found{"", In.Kernel.Where,
                describeVerdict(In.Kernel, In.Launch, In.On.Name),
                explainLaunch(In.Kernel, In.Launch)};
  Found.Notes.push_back({In.Kernel.Where, "if that is intended, add "
                                          "'// roofline: expect=memory'"});
  return {Found};
}

} // namespace roofline
