#include "model/Thresholds.h"
#include "model/rules/Rules.h"

namespace roofline {

std::optional<std::string> adviseReduceBeforeAtomics(const AdviceInput &In) {
  if (!waitsForAtomics(In.Lowest, In.Detail, In.On))
    return std::nullopt;
  if (In.Detail.SerialAtomics <= In.Launch.Call.blocks())
    return "atomics on one address take their turns; give each block more "
           "elements, so that there are fewer";
  return "atomics on one address take their turns; reduce within each block "
         "first";
}

std::optional<std::string> adviseReduceByShuffles(const AdviceInput &In) {
  const Traffic &Moved = In.Work.Bytes[SharedBytes];
  if (isAtLeast(Moved.Read, threshold::Reused, Moved.Write))
    return std::nullopt;
  return "most values pass through shared memory only once or twice; keep them "
         "in registers, or exchange them by warp shuffles";
}

} // namespace roofline
