#include "model/rules/Rules.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseParallelize(const AdviceInput &In) {
  const Launch &Call = In.Launch.Call;
  auto Count = [](const Integer &Number, const char *Noun) {
    return Number.str() + Noun + (Number == 1 ? "" : "s");
  };
  return formatv("spread the work: {0} in {1} leave {2} of the "
                 "{3} SMs idle",
                 Count(Call.warps(In.Launch.Detail->Units.WarpSize), " warp"),
                 Count(Call.blocks(), " block"),
                 2 * Call.blocks().toDouble() < In.On.Sms
                     ? "most"
                     : "at least half of the schedulers",
                 rounded(In.On.Sms, 3))
      .str();
}

} // namespace roofline
