#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Paths.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkLowOccupancy(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load || In.Launch.Call.Assumed.contains(BlockKey))
    return {};
  Multiprocessor Sm(In.On);
  Occupancy Now = Load->occupancy(Sm);
  bool ByRegisters = Now.LimitedBy == OccupancyLimit::Registers;
  if ((!ByRegisters && Now.LimitedBy != OccupancyLimit::Shared) ||
      Now.BlocksPerSm == 0 || Now.share() > threshold::LowOccupancy)
    return {};

  // The other resource may still stop it short of twice the blocks.
  Workload Fixed = *Load;
  if (ByRegisters)
    Fixed.Uses.Registers =
        registersFor(2 * Now.WarpsPerSm, In.Launch.Detail->Units.WarpSize, Sm);
  else
    Fixed.Uses.SharedBytes =
        std::max<int64_t>(0, Sm.SharedBytes / (2 * Now.BlocksPerSm) /
                                     Sm.SharedUnit * Sm.SharedUnit -
                                 Sm.ReservedSharedBytes);
  auto Describe = [&](const Resources &Uses) -> std::string {
    return ByRegisters
               ? formatv("{0} registers a thread", Uses.Registers).str()
               : formatv("{0} bytes of shared memory a block", Uses.SharedBytes)
                     .str();
  };
  bool IsGuess = ByRegisters && Now.IsEstimate;
  Finding Found{"", In.Kernel.Where,
                formatv("{0} has low occupancy: with {1}{2}, an SM holds {3} "
                        "of its {4} warps",
                        describeKernel(In.Kernel, In.Launch),
                        IsGuess ? "an estimated " : "", Describe(Now),
                        Now.WarpsPerSm, Now.MostWarpsPerSm)};
  Found.Notes.push_back(
      {In.Kernel.Where,
       formatv("with {0}, it would hold {1}", Describe(Fixed.Uses),
               Fixed.occupancy(Sm).WarpsPerSm)});
  if (isPython(In.Kernel.Where.File))
    Found.Notes.push_back(
        {In.Kernel.Where, ByRegisters
                              ? "raise num_warps, or use smaller blocks"
                              : "lower num_stages, or use smaller blocks"});
  Found.RestsOnEstimate = IsGuess || Now.IsJustPastStep;
  return reportIfWorth(In, std::move(Found), Fixed,
                       IsGuess ? threshold::GainOnEstimate
                               : threshold::WorthFixing);
}

} // namespace roofline
