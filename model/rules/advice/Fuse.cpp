#include "model/rules/advice/Culprits.h"
#include "specs/Ceilings.h"

namespace roofline {

std::optional<std::string> adviseFuseTraffic(const AdviceInput &In) {
  if (!waitsForDram(In))
    return std::nullopt;
  return "fuse it with the kernel that produces its input or consumes its "
         "output, so that those bytes stay on the chip";
}

std::optional<std::string> adviseFuseLaunches(const AdviceInput &In) {
  if (In.Lowest.Seconds > Ceilings(In.On).LaunchSeconds.Value)
    return std::nullopt;
  return "the launch takes longer than its work; fuse it with a neighbour, "
         "batch it, or use a CUDA graph";
}

} // namespace roofline
