#ifndef ROOFLINE_MODEL_RULES_RULES_H
#define ROOFLINE_MODEL_RULES_RULES_H

#include "model/Settings.h"

namespace roofline {

struct RuleInput {
  const KernelReport &Kernel;
  const KernelSettings &Settings;
  const Report &Context;
};

/// The findings of every rule that is neither disabled nor ignored.
std::vector<Finding> applyRules(const RuleInput &In,
                                const std::set<std::string> &Disabled);

/// A rule's full name; the "roofline-" in front may be left out.
llvm::Expected<std::string> ruleNamed(llvm::StringRef Name);

/// "kernel 'k' is memory-bound on H100-SXM: 0.17 FLOP/byte, fp32 ridge is 20".
std::string describeVerdict(const KernelReport &Kernel,
                            const LaunchReport &Launch, const Report &Context);

/// The launch, its work and what was assumed, as notes under a verdict.
std::vector<Note> explainLaunch(const KernelReport &Kernel,
                                const LaunchReport &Launch);

// One per file; applyRules fills in the rule's name.
std::optional<Finding> checkMemoryBound(const RuleInput &In);
std::optional<Finding> checkUnexpectedBound(const RuleInput &In);

} // namespace roofline

#endif
