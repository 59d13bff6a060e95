#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkDivergentConstant(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load || In.Launch.Detail->ConstantLoads.empty())
    return {};
  ArrayRef<Contention> All = In.Launch.Detail->ConstantLoads;
  Workload Fixed = *Load;
  Fixed.ConstantReplays = 0;
  for (const Contention &Each : All)
    Fixed.L1Passes += Each.Requests;
  const Contention &Worst =
      *max_element(All, [](const Contention &A, const Contention &B) {
        return A.Turns < B.Turns;
      });
  Finding Found{
      "", Worst.Where,
      formatv("divergent read of {0}constant memory: a warp asks for {1}{2} "
              "addresses, which it gets one by one",
              Worst.Array.empty() ? "" : "'" + Worst.Array + "' in ",
              Worst.OnData ? "perhaps " : "", rounded(Worst.Rivals))};
  Found.Notes.push_back(
      {Found.Where, "keep the table in global or in shared memory"});
  Found.RestsOnEstimate = Worst.OnData;
  return reportIfWorth(In, std::move(Found), Fixed,
                       Worst.OnData ? threshold::GainOnEstimate
                                    : threshold::WorthFixing);
}

} // namespace roofline
