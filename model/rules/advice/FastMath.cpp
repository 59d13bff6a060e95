#include "model/Thresholds.h"
#include "model/rules/Rules.h"

namespace roofline {

std::optional<std::string> adviseFastMath(const AdviceInput &In) {
  if (In.Launch.Result.Dominant != Fp32 ||
      !isAtLeast(In.Work.MachineFlops[Fp32], threshold::MathFunctionFlops,
                 In.Work.Flops[Fp32]))
    return std::nullopt;
  return "most instructions are inside divisions and math functions; use the "
         "fast intrinsics if accuracy allows";
}

} // namespace roofline
