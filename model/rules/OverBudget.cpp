#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "support/Units.h"

using namespace llvm;

namespace roofline {

static std::string breachOf(const KernelBudget &Limits,
                            const LaunchReport &Launch) {
  constexpr int Digits = 3;
  const Counts &Work = Launch.Work;
  if (const Assumption *Unseen = Work.first(Assumption::Unseen))
    return "cannot be held to its budget: " + Unseen->Message;
  if (double Bytes = Work.DramBytes.toDouble();
      Limits.MostBytes && Bytes > *Limits.MostBytes)
    return "moves " + withUnit(Bytes, "B") + " at DRAM, and its budget is " +
           withUnit(*Limits.MostBytes, "B");
  if (const auto &Intensity = Launch.Result.Intensity;
      Intensity && Intensity < Limits.LeastIntensity)
    return "does " + rounded(*Intensity, Digits) +
           " FLOP/byte, and its budget asks for " +
           rounded(*Limits.LeastIntensity, Digits);
  return "";
}

std::vector<Finding> checkOverBudget(const RuleInput &In) {
  for (const auto &[Shape, Limits] : In.Settings.Budgets) {
    if (!Shape.empty() && Shape != In.Launch.Call.Name)
      continue;
    std::string Breach = breachOf(Limits, In.Launch);
    if (Breach.empty())
      continue;
    Finding Found{"", In.Kernel.Where,
                  describeKernel(In.Kernel, In.Launch) + " " + Breach,
                  explainLaunch(In.Kernel, In.Launch)};
    Found.Notes.push_back({Limits.Where, "the budget is here"});
    return {Found};
  }
  return {};
}

} // namespace roofline
