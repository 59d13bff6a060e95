#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "model/time/ExpectedTime.h"
#include "specs/Ceilings.h"
#include "support/Paths.h"
#include "support/Units.h"

namespace roofline {

/// Against a launch that only streams each of its bytes once.
static std::string describeGain(const LaunchReport &Launch, const Gpu &On) {
  if (!Launch.Predicted)
    return "";
  const Traffic &Unique = Launch.Work.Bytes[UniqueBytes];
  double Best =
             dramSeconds(Unique.Read.toDouble(), Unique.Write.toDouble(), On) +
             Ceilings(On).LaunchSeconds.Value,
         Gain = Launch.Predicted->Seconds / Best;
  if (Gain < threshold::WorthFixing)
    return "; nothing to gain unless it moves fewer bytes";
  return "; streaming its bytes once would be about " + rounded(Gain) +
         " times faster";
}

std::vector<Finding> checkMemoryBound(const RuleInput &In) {
  // With expect=compute, roofline-unexpected-bound speaks instead. A copy
  // cannot be anything else, so saying so would be noise.
  if (In.Settings.Expected || In.Launch.Result.Bound != Boundedness::Memory ||
      total(In.Launch.Work.Flops) == 0)
    return {};
  if (In.Launch.Result.MemorySeconds <
      threshold::BytesThatMatter * Ceilings(In.On).LaunchSeconds.Value)
    return {};
  Finding Found{"", In.Kernel.Where,
                describeVerdict(In.Kernel, In.Launch, In.On.Name) +
                    describeGain(In.Launch, In.On),
                explainLaunch(In.Kernel, In.Launch)};
  Found.Notes.push_back(
      {In.Kernel.Where,
       takesComments(In.Kernel.Where.File)
           ? "if that is intended, add '// roofline: expect=memory'"
           : "if that is intended, give it 'expect: memory' in "
             ".roofline.yaml"});
  return {Found};
}

} // namespace roofline
