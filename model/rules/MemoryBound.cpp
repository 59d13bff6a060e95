#include "model/rules/Rules.h"

namespace roofline {

std::optional<Finding> checkMemoryBound(const RuleInput &In) {
  // With expect=compute, roofline-unexpected-bound speaks instead.
  if (In.Settings.Expected)
    return std::nullopt;
  for (const LaunchReport &Launch : In.Kernel.Launches) {
    // A copy cannot be anything else, so saying so would be noise.
    if (Launch.Result.Bound != Boundedness::Memory ||
        total(Launch.Work.Flops) == 0)
      continue;
    Finding Found{"", In.Kernel.Where,
                  describeVerdict(In.Kernel, Launch, In.Context),
                  explainLaunch(In.Kernel, Launch)};
    Found.Notes.push_back({In.Kernel.Where, "if that is intended, add "
                                            "'// roofline: expect=memory'"});
    return Found;
  }
  return std::nullopt;
}

} // namespace roofline
