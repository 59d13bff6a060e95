#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Waste.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

static double degreeOf(const AccessCost &Access) {
  return ratio(Access.Transactions, Access.Needed);
}

static bool conflicts(const AccessCost &Access) {
  return Access.Space == Storage::Shared && !Access.OnData && !Access.OnGuess &&
         degreeOf(Access) >= threshold::BankConflictDegree;
}

static Finding describe(const Waste &W) {
  const AccessCost &Access = *W.Accesses.front();
  Finding Found{"", Access.Where,
                formatv("{0}-way bank conflict in the {1}",
                        rounded(degreeOf(Access)), describeAccess(Access))};
  if (Access.Stride && std::abs(*Access.Stride) > Access.Width)
    Found.Message +=
        formatv(": its stride between threads is {0} bytes", *Access.Stride);
  return Found;
}

std::vector<Finding> checkBankConflict(const RuleInput &In) {
  if (!workloadOf(In))
    return {};
  std::vector<Waste> All = groupByArray(*In.Launch.Detail, conflicts);
  for (Waste &W : All) {
    for (const AccessCost *Access : W.Accesses)
      W.Shared +=
          Access->excess().toDouble() * In.Launch.Detail->Units.WavefrontBytes;
    W.IsSevere = degreeOf(*W.Accesses.front()) >= threshold::SevereWaste;
  }
  return reportWaste(In, All, describe);
}

} // namespace roofline
