#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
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

/// \p Kept is the share of the fp64 arithmetic that is on declared doubles.
static Workload inFloat(const Breakdown &Detail, double Kept) {
  Workload Load = Detail.Load;
  double Conversions = 0;
  for (const PromotionCost &Cost : Detail.Promotions)
    Conversions +=
        Cost.Conversions.toDouble() / (Load.WarpSize * Load.ActiveLanes);
  Load.Special = std::max(0.0, Load.Special - Conversions);
  Load.Fp64 = std::max(0.0, Load.Fp64 - Conversions);
  Load.Fp32 += Load.Fp64 * (1 - Kept);
  Load.Fp64 *= Kept;
  for (WaitPath *Chain : {&Load.Typical, &Load.Longest}) {
    Chain->Waits[WaitPath::Alu] +=
        Chain->Waits[WaitPath::Fp64Unit] * (1 - Kept);
    Chain->Waits[WaitPath::Fp64Unit] *= Kept;
  }
  return Load;
}

std::vector<Finding> checkDoublePromotion(const RuleInput &In) {
  const LaunchReport &Launch = In.Launch;
  if (!Launch.Detail || In.On.Peak[Fp64] == 0)
    return {};

  Demand AsWritten(Launch.Call, Launch.Work, *Launch.Detail);
  double Doubles = AsWritten.MachineFlops[Fp64], Declared = Doubles;
  for (const PromotionCost &Cost : Launch.Detail->Promotions)
    Declared -= Cost.MachineFlops.toDouble();
  // Most of its fp64 is on doubles that the author declared.
  if (2 * Declared > Doubles)
    return {};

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
    if (!workloadOf(In))
      continue;
    Price Gain(In,
               inFloat(*Launch.Detail,
                       Doubles > 0 ? std::max(0.0, Declared / Doubles) : 0));
    if (Gain.reaches(threshold::GainOfSevereWaste))
      Gain.addTo(Found, Launch.Detail->Promotions.size() > 1);
    else
      Found.Message += formatv(
          "; it occupies the fp64 units for {0}% of the expected time of {1}",
          rounded(100 * Seconds / Launch.Predicted->Seconds),
          describeKernel(In.Kernel, Launch));
  }
  return Findings;
}

} // namespace roofline
