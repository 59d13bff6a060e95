#ifndef ROOFLINE_MODEL_RULES_RULES_H
#define ROOFLINE_MODEL_RULES_RULES_H

// model/rules says what is wrong with a launch, and what would make it faster.
// A rule gives findings: warnings at a place in the source. Advice is about the
// launch's lowest roof, and is shown on request. Rules.def lists both.
//
//   Launch.Advised = advise(Launch, Kernel.Where, H100); // "coalesce the ..."
//   applyRules(Kernel, Settings, H100, {}); // k.cu:6:3: uncoalesced store ...
//
// A rule finds its cost by taking the waste out of a Workload; see Price.h.

#include "model/settings/Settings.h"

namespace roofline {

#define RULE(Id, Name, Summary)                                                \
  inline constexpr llvm::StringRef Id##Rule = Name;
#define GATE_RULE(Id, Name, Summary)                                           \
  inline constexpr llvm::StringRef Id##Rule = Name;
#include "model/rules/Rules.def"

/// The kind of advice which says that no change of the code lifts the roof.
inline constexpr llvm::StringRef AtLimitAdvice = "at-limit";
/// The kind which says that the launch is not expected to reach its roof.
inline constexpr llvm::StringRef BelowRoofAdvice = "below-roof";

/// Adds the findings of every rule that is neither disabled nor ignored, and
/// the suppressions. A rule reports a place once, for the first launch that has
/// a finding there. Those with a price come last, the largest gain first.
void applyRules(KernelReport &Kernel, const KernelSettings &Settings,
                const Gpu &On, const std::set<std::string> &Disabled);

/// What could lift the launch's lowest roof, the most promising first. It is
/// empty only if the launch has no roofs.
std::vector<Advice> advise(const LaunchReport &Launch, const Location &Kernel,
                           const Gpu &On);

/// A rule's full name; the "roofline-" in front may be left out.
llvm::Expected<std::string> ruleNamed(llvm::StringRef Name);

struct RuleInput {
  const KernelReport &Kernel;
  const LaunchReport &Launch;
  const KernelSettings &Settings;
  const Gpu &On;
};

/// A launch that has roofs, with its parts at hand.
struct AdviceInput {
  const LaunchReport &Launch;
  const Counts &Work;
  const Breakdown &Detail;
  Roof Lowest;
  const Location &Kernel;
  const Gpu &On;
};

struct Rule {
  llvm::StringRef Name, Summary;
};
/// Those that applyRules() checks, and those that only the gate has.
llvm::ArrayRef<Rule> allRules();
llvm::ArrayRef<Rule> gateRules();

// A check leaves each finding's Rule for applyRules() to fill in.
#define RULE(Id, Name, Summary)                                                \
  std::vector<Finding> check##Id(const RuleInput &In);
#define ADVICE(Id, ...)                                                        \
  std::optional<std::string> advise##Id(const AdviceInput &In);
#include "model/rules/Rules.def"

} // namespace roofline

#endif
