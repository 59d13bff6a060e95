#include "model/rules/Describe.h"
#include "model/rules/advice/Culprits.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> advisePad(const AdviceInput &In) {
  const AccessCost *Conflicted = mostWastefulAccess(In.Detail, Storage::Shared);
  if (!Conflicted ||
      !isNearLowest(In, Limiter::Shared, threshold::SharedNearDram))
    return std::nullopt;
  return formatv("pad or swizzle the rows: the {0} at {1} has bank conflicts",
                 describeAccess(*Conflicted),
                 Conflicted->Where.lineFrom(In.Kernel))
      .str();
}

} // namespace roofline
