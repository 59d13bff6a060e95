#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "specs/Ceilings.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

/// The time of the fp64 units and the conversions, which run side by side.
static double secondsOf(const PromotionCost &Cost, const Gpu &On) {
  double Rate = Ceilings(On).Fp64Conversions.Value;
  return std::max(Cost.MachineFlops.toDouble() / On.Peak[Fp64],
                  Rate > 0 ? Cost.Conversions.toDouble() / Rate : 0);
}

std::vector<Finding> checkDoublePromotion(const RuleInput &In) {
  const LaunchReport &Launch = In.Launch;
  if (!Launch.Detail || In.On.Peak[Fp64] == 0)
    return {};

  Demand AsWritten(Launch.Call, Launch.Work, *Launch.Detail),
      InFloat = AsWritten;
  for (const PromotionCost &Cost : Launch.Detail->Promotions) {
    InFloat.MachineFlops[Fp64] -= Cost.MachineFlops.toDouble();
    InFloat.MachineFlops[Fp32] += Cost.MachineFlops.toDouble();
    InFloat.Fp64Conversions -= Cost.Conversions.toDouble();
  }
  // Most of its fp64 is on doubles that the author declared.
  if (2 * InFloat.MachineFlops[Fp64] > AsWritten.MachineFlops[Fp64])
    return {};

  double Before = AsWritten.roofSeconds(In.On),
         After = InFloat.roofSeconds(In.On);
  double Work = AsWritten.workSeconds(In.On);
  double Promoted = 0;
  for (const PromotionCost &Cost : Launch.Detail->Promotions)
    Promoted += secondsOf(Cost, In.On);
  if (Promoted < threshold::AllPromotions * Work)
    return {};

  std::vector<Finding> Findings;
  for (const PromotionCost &Cost : Launch.Detail->Promotions) {
    double Seconds = secondsOf(Cost, In.On);
    if (Seconds < threshold::OnePromotion * Work ||
        Cost.MachineFlops + Cost.Conversions < threshold::PromotedOperations)
      continue;
    const Promotion &Source = Cost.Source;
    Finding &Found = Findings.emplace_back(Finding{
        "",
        Source.Cause,
        formatv("'{0}' makes this float expression double", Source.CauseText),
        {},
        Source.Fixes});
    if (Cost.MachineFlops != 0)
      Found.Message += formatv(
          ", which is {0} times slower on {1}",
          rounded(Seconds * In.On.Peak[Fp32] / Cost.MachineFlops.toDouble()),
          In.On.Name);
    // Beside unseen code, the kernel's time is not known.
    if (Launch.Roofs.empty())
      continue;
    std::string Kernel = describeKernel(In.Kernel, Launch);
    if (Before >= threshold::PromotionSlowdown * After)
      Found.Message += formatv(
          "; {0}{1} needs {2} times as long",
          Launch.Detail->Promotions.size() > 1 ? "with others like it, " : "",
          Kernel, rounded(Before / After));
    else
      Found.Message +=
          formatv("; it occupies the fp64 units for {0}% of the roof time of "
                  "{1}",
                  rounded(100 * Seconds / Before), Kernel);
    Found.Notes.push_back(aboutLaunch(
        In.Kernel, Launch,
        formatv("needs {0}, and this expression's fp64 instructions {1}",
                describeRoofTime(Launch), withUnit(Seconds, "s"))));
  }
  return Findings;
}

} // namespace roofline
