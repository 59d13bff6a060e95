#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Price.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::vector<Finding> checkIntegerDivision(const RuleInput &In) {
  const Workload *Load = workloadOf(In);
  if (!Load || In.Launch.Detail->Divisions.empty())
    return {};
  ArrayRef<DivisionCost> All = In.Launch.Detail->Divisions;
  Workload Fixed = *Load;
  Fixed.Division *= threshold::FastDivision;
  scaleWaits(Fixed, {WaitPath::Alu},
             Fixed.instructions() / Load->instructions());
  const DivisionCost &Worst =
      *max_element(All, [](const DivisionCost &A, const DivisionCost &B) {
        return A.Instructions < B.Instructions;
      });
  Finding Found{
      "", Worst.Where,
      formatv("integer division by a value that is not known at compile time: "
              "{0} {1}% of the instructions",
              All.size() == 1 ? "it takes"
                              : "the " + std::to_string(All.size()) +
                                    " places that divide take",
              rounded(100 * Load->Division / Load->instructions()))};
  Found.Notes.push_back(
      {Found.Where, "make the divisor a constant, take the indices from the "
                    "grid, or multiply by a reciprocal from the host"});
  return reportIfWorth(In, std::move(Found), Fixed, threshold::WorthFixing);
}

} // namespace roofline
