#include "model/gate/GateReport.h"

namespace roofline {

Coverage coverageOf(const Survey &Seen) {
  const auto &OnGpu = Seen.first();
  Coverage Sum{.Skipped = std::ssize(
                   std::set(OnGpu.Skipped.begin(), OnGpu.Skipped.end()))};
  for (const KernelReport &Kernel : OnGpu.Kernels) {
    bool IsCounted = false, HasSizes = false;
    for (const LaunchReport &Launch : Kernel.Launches)
      if (!Launch.Work.first(Assumption::Unseen) && !isIdleByGuess(Launch)) {
        IsCounted = true;
        HasSizes |= Launch.Call.Assumed.empty();
      }
    ++(IsCounted ? Sum.Judged : Sum.Unknown);
    Sum.Guessed += IsCounted && !HasSizes ? 1 : 0;
    Sum.LaunchesLeftOut += Kernel.LaunchesLeftOut;
  }
  return Sum;
}

} // namespace roofline
