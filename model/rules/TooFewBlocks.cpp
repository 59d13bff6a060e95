#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkTooFewBlocks(const RuleInput &In) {
  const Workload *Load = workloadOfKnownLaunch(In);
  if (!Load || In.Launch.Predicted->Seconds < threshold::ShortestDivided)
    return {};
  Multiprocessor Sm(In.On);
  Occupancy Room = Load->occupancy(Sm);
  double Wave = Sm.Count * static_cast<double>(Room.BlocksPerSm);
  if (Load->Blocks >= Sm.Count && Load->Blocks > threshold::FewBlocks * Wave)
    return {};
  // Only work that is long in each thread can be divided further.
  double Blocks =
      std::floor(std::min(Wave, Load->Blocks * Load->instructions() /
                                    Load->warps() / threshold::ShortestThread));
  if (Blocks <= Load->Blocks)
    return {};
  Finding Found{
      "", placeOfLaunch(In),
      formatv("{0} has too few threads for the GPU: {1} block{2} of {3}, where "
              "its {4} SMs hold {5}",
              describeKernel(In.Kernel, In.Launch), rounded(Load->Blocks),
              Load->Blocks == 1 ? "" : "s", rounded(Load->BlockThreads),
              rounded(Sm.Count), rounded(Wave))};
  Found.Notes.push_back(
      {Found.Where, formatv("divide each thread's work among {0} times as many",
                            rounded(Blocks / Load->Blocks))});
  return reportIfWorth(In, std::move(Found), spreadOver(*Load, Blocks),
                       threshold::WorthRewrite);
}

} // namespace roofline
