#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

/// The same threads in blocks of \p Threads.
static Workload regrouped(Workload Load, double Threads) {
  double Warps = Load.warps(), Growth = Threads / Load.BlockThreads;
  Load.Blocks = std::ceil(Load.Blocks / Growth);
  Load.BlockThreads = Threads;
  Load.Uses.SharedBytes =
      std::llround(static_cast<double>(Load.Uses.SharedBytes) * Growth);
  // Full warps do the work of partial ones in fewer instructions.
  double Fewer = std::min(1.0, Load.warps() / Warps);
  for (double *Count :
       {&Load.Fp32, &Load.Fp64, &Load.Half, &Load.Special, &Load.Memory,
        &Load.Division, &Load.Other, &Load.L1Passes, &Load.SharedWavefronts,
        &Load.CrowdedRuns})
    *Count *= Fewer;
  return Load;
}

static std::string faultOf(const Workload &Load, const Occupancy &Now) {
  double Lanes = Load.warpsPerBlock() * Load.WarpSize;
  if (Load.BlockThreads <= threshold::FilledLanes * Lanes)
    return formatv("they fill {0} of the {1} lanes of their warps",
                   rounded(Load.BlockThreads), rounded(Lanes));
  if (Now.LimitedBy == OccupancyLimit::Blocks ||
      (Now.LimitedBy == OccupancyLimit::Threads &&
       Now.share() <= threshold::FilledLanes))
    return formatv("an SM holds {0} of them, which is {1} of its {2} warps",
                   Now.BlocksPerSm, Now.WarpsPerSm, Now.MostWarpsPerSm);
  if (Load.BlockThreads < threshold::UsualBlock / 2)
    return "starting so many takes much of the time";
  if (Load.BlockThreads > 2 * threshold::UsualBlock &&
      Load.Typical.Waits[WaitPath::Barrier] > 0)
    return formatv("an SM holds only {0} of them, and idles while they wait at "
                   "barriers",
                   Now.BlocksPerSm);
  return "";
}

std::vector<Finding> checkBlockShape(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load || In.Launch.Call.Assumed.contains(BlockKey))
    return {};
  Multiprocessor Sm(In.On);
  std::string Fault = faultOf(*Load, Load->occupancy(Sm));
  if (Fault.empty() || Load->Blocks < Sm.Count)
    return {};
  Finding Found{"", placeOfLaunch(In),
                formatv("{0} has blocks of {1} thread{2}: {3}",
                        describeKernel(In.Kernel, In.Launch),
                        rounded(Load->BlockThreads),
                        Load->BlockThreads == 1 ? "" : "s", Fault)};
  Found.Notes.push_back(
      {Found.Where, formatv("try {0} threads; 'roofline tune' ranks the sizes",
                            rounded(threshold::UsualBlock))});
  return reportIfWorth(In, std::move(Found),
                       regrouped(*Load, threshold::UsualBlock),
                       threshold::WorthFixing);
}

} // namespace roofline
