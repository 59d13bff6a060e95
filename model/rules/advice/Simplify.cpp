#include "model/rules/advice/Culprits.h"
#include "specs/Ceilings.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseSimplify(const AdviceInput &In) {
  if (takesRoofTime(In, In.Detail.SpecialFunctions,
                    Ceilings(In.On).SpecialFunctions.Value))
    return "special functions (reciprocals, roots, exponentials) take the "
           "time; compute each once and reuse it";
  bool CanWiden = hasNarrowRequests(In.Detail, Storage::Global) ||
                  hasNarrowRequests(In.Detail, Storage::Shared);
  return formatv("integer, memory and branch instructions take the time; "
                 "divide by constants, {0}or give each thread more elements",
                 CanWiden ? "use vector types, " : "")
      .str();
}

} // namespace roofline
