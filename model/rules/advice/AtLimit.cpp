#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseAtMemoryLimit(const AdviceInput &In) {
  if (In.Lowest.Name == Limiter::Shared)
    return "at the limit of shared memory already, though each value serves "
           "many outputs; only a narrower type will help";
  if (In.Lowest.Name != Limiter::Dram)
    return formatv("at the limit of {0} already, so only touching fewer "
                   "sectors will help",
                   describeLimiter(In.Lowest.Name))
        .str();
  Integer Once = 0;
  for (const ArrayTraffic &A : In.Detail.Arrays)
    Once += A.InSectors.total();
  std::string Times = rounded(ratio(In.Work.DramBytes, Once));
  return formatv("at the bandwidth limit already: each byte crosses DRAM {0}, "
                 "so only moving fewer bytes will help",
                 Times == "1" ? "once" : Times + " times on average")
      .str();
}

std::optional<std::string> adviseAtComputeLimit(const AdviceInput &) {
  return "at the compute limit already, so only doing less arithmetic will "
         "help";
}

} // namespace roofline
