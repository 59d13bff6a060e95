#include "tools/html/Ranking.h"

#include "support/Rank.h"

using namespace llvm;

namespace roofline {

std::vector<RankedKernel> rankKernels(const GpuKernels<AnyKernel> &OnGpu,
                                      size_t FirstNumber) {
  bool IsMeasured = isMeasured(OnGpu);
  std::vector<RankedKernel> All;
  for (auto [Index, Kernel] : enumerate(OnGpu.Kernels)) {
    RankedKernel &Own =
        All.emplace_back(RankedKernel{&Kernel, FirstNumber + Index});
    if (IsMeasured) {
      if (auto Total = std::get<MeasuredKernel>(Kernel).Measured.TotalNs)
        Own.Seconds = *Total * 1e-9;
      continue;
    }
    std::visit(
        [&](const auto &Kind) {
          for (const LaunchReport &Launch : Kind.Launches)
            if (Launch.Predicted) {
              std::optional<int64_t> Calls = Launch.recordedCalls();
              Own.Seconds = Own.Seconds.value_or(0) + Launch.totalSeconds();
              Own.Causes.add(*Launch.Predicted,
                             static_cast<double>(Calls.value_or(1)));
              Own.HasCalls |= Calls.has_value();
              Own.IsGuessed |= !Launch.Call.Assumed.empty();
            }
        },
        Kernel);
    // A program's total has the launches that are not listed, too.
    if (Own.Seconds && OnGpu.Predicted &&
        Index < OnGpu.Predicted->Kernels.size())
      Own.Seconds = OnGpu.Predicted->Kernels[Index].Seconds;
  }
  rankBy(All, &RankedKernel::Seconds);
  return All;
}

} // namespace roofline
