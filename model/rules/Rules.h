#ifndef ROOFLINE_MODEL_RULES_RULES_H
#define ROOFLINE_MODEL_RULES_RULES_H

#include "model/settings/Settings.h"

namespace roofline {

inline constexpr llvm::StringRef MemoryBoundRule = "roofline-memory-bound",
                                 UnexpectedBoundRule =
                                     "roofline-unexpected-bound",
                                 OverBudgetRule = "roofline-over-budget",
                                 InvalidLaunchRule = "roofline-invalid-launch";

/// Adds the findings of every rule that is neither disabled nor ignored, and
/// the suppressions. A place draws a rule's finding once, for the first launch
/// that has it.
void applyRules(KernelReport &Kernel, const KernelSettings &Settings,
                const Gpu &On, const std::set<std::string> &Disabled);

/// A rule's full name; the "roofline-" in front may be left out.
llvm::Expected<std::string> ruleNamed(llvm::StringRef Name);

struct RuleInput {
  const KernelReport &Kernel;
  const LaunchReport &Launch;
  const KernelSettings &Settings;
  const Gpu &On;
};

struct Rule {
  llvm::StringRef Name, Summary;
  std::vector<Finding> (*Check)(const RuleInput &);
};
llvm::ArrayRef<Rule> allRules();

// One per file; applyRules fills in the rule's name.
std::vector<Finding> checkMemoryBound(const RuleInput &In);
std::vector<Finding> checkUnexpectedBound(const RuleInput &In);
std::vector<Finding> checkOverBudget(const RuleInput &In);
std::vector<Finding> checkInvalidLaunch(const RuleInput &In);
std::vector<Finding> checkCacheBound(const RuleInput &In);
std::vector<Finding> checkUncoalesced(const RuleInput &In);
std::vector<Finding> checkBankConflict(const RuleInput &In);
std::vector<Finding> checkLocalMemory(const RuleInput &In);
std::vector<Finding> checkDoublePromotion(const RuleInput &In);

} // namespace roofline

#endif
