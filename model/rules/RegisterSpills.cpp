#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkRegisterSpills(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load || Load->Uses.SpillBytes == 0)
    return {};
  const Resources &Uses = Load->Uses;
  Finding Found{
      "", In.Kernel.Where,
      formatv("{0} spills registers: {1}{2} bytes of spill stores a thread, as "
              "{3} {4} registers",
              describeKernel(In.Kernel, In.Launch),
              Uses.IsEstimate ? "an estimated " : "", Uses.SpillBytes,
              Uses.RegisterLimit > 0 ? "its launch bounds or flags allow it"
                                     : "it has only",
              Uses.RegisterLimit > 0 ? Uses.RegisterLimit : Uses.Registers)};
  Found.RestsOnEstimate = Uses.IsEstimate;
  Workload Fixed = *Load;
  Fixed.Uses.SpillBytes = 0;
  return reportIfWorth(In, std::move(Found), Fixed,
                       Uses.IsEstimate ? threshold::GainOnEstimate
                                       : threshold::WorthSmallEdit);
}

} // namespace roofline
