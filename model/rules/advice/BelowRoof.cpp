#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "specs/Ceilings.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseBelowRoof(const AdviceInput &In) {
  const std::optional<Prediction> &Time = In.Launch.Predicted;
  if (!Time || In.Lowest.Seconds >= threshold::AtRoof * Time->Seconds)
    return std::nullopt;
  return formatv("expected at only {0}% of the roof of {1}; the time goes to "
                 "{2}",
                 rounded(100 * In.Lowest.Seconds / Time->Seconds),
                 describeLimiter(In.Lowest.Name), describeCauses(*Time))
      .str();
}

/// Fewer instructions or launches are no help where most of the time goes
/// elsewhere. A grid that is too small explains its own waits.
std::optional<std::string> adviseOtherCause(const AdviceInput &In) {
  const std::optional<Prediction> &Time = In.Launch.Predicted;
  if (!Time || (In.Lowest.Name == Limiter::Latency &&
                In.Lowest.Seconds > Ceilings(In.On).LaunchSeconds.Value))
    return std::nullopt;
  return In.Lowest.Seconds < threshold::FarBelowRoof * Time->Seconds
             ? adviseBelowRoof(In)
             : std::nullopt;
}

} // namespace roofline
