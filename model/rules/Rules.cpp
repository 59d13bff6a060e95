#include "model/rules/Rules.h"

using namespace llvm;

namespace roofline {
namespace {

struct Rule {
  StringRef Name;
  std::vector<Finding> (*Check)(const RuleInput &);
};

constexpr Rule Rules[] = {
    {"roofline-memory-bound", checkMemoryBound},
    {"roofline-unexpected-bound", checkUnexpectedBound},
    {"roofline-cache-bound", checkCacheBound},
    {"roofline-uncoalesced", checkUncoalesced},
    {"roofline-bank-conflict", checkBankConflict},
    {"roofline-local-memory", checkLocalMemory},
    {"roofline-double-promotion", checkDoublePromotion},
};

} // namespace

std::vector<Finding> applyRules(const KernelReport &Kernel,
                                const KernelSettings &Settings, const Gpu &On,
                                const std::set<std::string> &Disabled) {
  std::vector<Finding> Findings;
  for (const Rule &R : Rules) {
    std::string Name = R.Name.str();
    if (Disabled.contains(Name) || Settings.IgnoredRules.contains(Name))
      continue;
    std::set<Location> Reported;
    for (const LaunchReport &Launch : Kernel.Launches)
      for (Finding &Found : R.Check({Kernel, Launch, Settings, On}))
        if (Reported.insert(Found.Where).second) {
          Found.Rule = Name;
          Findings.push_back(std::move(Found));
        }
  }
  return Findings;
}

Expected<std::string> ruleNamed(StringRef Name) {
  std::string Full =
      (Name.starts_with("roofline-") ? "" : "roofline-") + Name.str();
  SmallVector<StringRef> Known;
  for (const Rule &R : Rules)
    Known.push_back(R.Name);
  if (is_contained(Known, Full))
    return Full;
  return inputError("unknown rule '" + Name + "'" + suggestion(Full, Known));
}

} // namespace roofline
