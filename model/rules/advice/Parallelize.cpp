#include "model/rules/Rules.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseParallelize(const AdviceInput &In) {
  const Launch &Call = In.Launch.Call;
  return formatv("spread the work: {0} warps in {1} blocks leave {2} of the "
                 "{3} SMs idle",
                 Call.warps(In.Launch.Detail->Units.WarpSize).str(),
                 Call.blocks().str(),
                 2 * Call.blocks().toDouble() < In.On.Sms
                     ? "most"
                     : "at least half of the schedulers",
                 rounded(In.On.Sms, 3))
      .str();
}

} // namespace roofline
