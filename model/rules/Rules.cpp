#include "model/rules/Rules.h"

using namespace llvm;

namespace roofline {
namespace {

struct Rule {
  StringRef Name;
  std::optional<Finding> (*Check)(const RuleInput &);
};

constexpr Rule Rules[] = {
    {"roofline-memory-bound", checkMemoryBound},
    {"roofline-unexpected-bound", checkUnexpectedBound},
};

} // namespace

std::vector<Finding> applyRules(const RuleInput &In,
                                const std::set<std::string> &Disabled) {
  std::vector<Finding> Findings;
  for (const Rule &R : Rules) {
    std::string Name = R.Name.str();
    if (Disabled.contains(Name) || In.Settings.IgnoredRules.contains(Name))
      continue;
    if (std::optional<Finding> Found = R.Check(In)) {
      Found->Rule = Name;
      Findings.push_back(std::move(*Found));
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
