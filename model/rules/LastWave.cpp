#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkLastWave(const RuleInput &In) {
  const Workload *Load = workloadOfKnownLaunch(In);
  if (!Load)
    return {};
  Multiprocessor Sm(In.On);
  double Wave = Sm.Count * static_cast<double>(Load->occupancy(Sm).BlocksPerSm);
  if (Wave == 0 || Load->Blocks <= Sm.Count ||
      Load->Blocks <= threshold::FewBlocks * Wave)
    return {};
  // Within one wave, it is the SMs with a block more that end last.
  double Round = Load->Blocks > Wave ? Wave : Sm.Count;
  double Rest = std::fmod(Load->Blocks, Round), Even = Load->Blocks - Rest;
  if (Rest == 0)
    return {};
  Finding Found{"", placeOfLaunch(In),
                formatv("{0} has a costly last wave: its {1} blocks run {2} at "
                        "a time, which leaves {3} for the last",
                        describeKernel(In.Kernel, In.Launch),
                        rounded(Load->Blocks), rounded(Round), rounded(Rest))};
  Found.Notes.push_back(
      {Found.Where, formatv("divide the work among a multiple of {0} blocks, "
                            "or among many smaller ones",
                            rounded(Round))});
  return reportIfWorth(In, std::move(Found), spreadOver(*Load, Even),
                       threshold::WorthFixing);
}

} // namespace roofline
