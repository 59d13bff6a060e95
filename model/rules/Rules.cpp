#include "model/rules/Rules.h"

#include "support/Rank.h"

#include "llvm/ADT/MapVector.h"

#include <cassert>

using namespace llvm;

namespace roofline {

namespace {

constexpr Rule Rules[] = {
#define RULE(Id, Name, Summary) {Name, Summary},
#include "model/rules/Rules.def"
};

constexpr std::vector<Finding> (*Checks[])(const RuleInput &) = {
#define RULE(Id, Name, Summary) check##Id,
#include "model/rules/Rules.def"
};

constexpr Rule GateRules[] = {
#define GATE_RULE(Id, Name, Summary) {Name, Summary},
#include "model/rules/Rules.def"
};

/// See Rules.def.
enum class Given : uint8_t { Always, Otherwise, Alone };

struct AdviceRow {
  StringRef Kind;
  Given When;
  std::initializer_list<Limiter> Limiters;
  std::optional<std::string> (*Advise)(const AdviceInput &);
};

} // namespace

ArrayRef<Rule> allRules() { return Rules; }
ArrayRef<Rule> gateRules() { return GateRules; }

std::vector<Advice> advise(const LaunchReport &Launch, const Location &Kernel,
                           const Gpu &On) {
  using enum Limiter;
  static const AdviceRow Rows[] = {
#define ADVICE(Id, Kind, When, ...)                                            \
  {Kind, Given::When, {__VA_ARGS__}, advise##Id},
#include "model/rules/Rules.def"
  };
  if (!Launch.Detail || Launch.Result.Bound == Boundedness::Unknown)
    return {};
  AdviceInput In{Launch, Launch.Work, *Launch.Detail, Launch.lowestRoof(),
                 Kernel, On};
  std::vector<Advice> All;
  for (const AdviceRow &Row : Rows) {
    if (!is_contained(Row.Limiters, In.Lowest.Name) ||
        (Row.When == Given::Otherwise && !All.empty()))
      continue;
    if (std::optional<std::string> Message = Row.Advise(In)) {
      All.push_back({Row.Kind.str(), std::move(*Message)});
      if (Row.When == Given::Alone)
        break;
    }
  }
  assert(!All.empty() && "each roof has a row that always speaks");
  return All;
}

void applyRules(KernelReport &Kernel, const KernelSettings &Settings,
                const Gpu &On, const std::set<std::string> &Disabled) {
  for (auto [R, Check] : zip_equal(Rules, Checks)) {
    std::string Name = R.Name.str();
    if (Disabled.contains(Name))
      continue;
    auto Ignored = Settings.IgnoredRules.find(Name);

    // A place speaks for the launch that surely has the most time to gain.
    using Stake = std::pair<bool, double>;
    MapVector<Location, std::pair<Stake, Finding>, std::map<Location, unsigned>>
        Best;
    for (const LaunchReport &Launch : Kernel.Launches)
      for (Finding &Found : Check({Kernel, Launch, Settings, On})) {
        Found.Rule = Name;
        // A fixed grid is only too small for the size that was guessed.
        Found.RestsOnEstimate |=
            !Launch.Call.Assumed.empty() &&
            !Launch.Call.Assumed.contains(GridKey) &&
            is_contained({TooFewBlocksRule, LastWaveRule, NarrowLoadsRule},
                         R.Name);
        Stake Own{!Found.RestsOnEstimate,
                  Launch.totalSeconds() * (1 - 1 / Found.SpeedUp.value_or(1))};
        if (auto [Entry, IsNew] = Best.try_emplace(Found.Where);
            IsNew || Own > Entry->second.first)
          Entry->second = {Own, std::move(Found)};
      }
    if (Ignored != Settings.IgnoredRules.end())
      Kernel.Suppressions.emplace_back(Ignored->second).IsUsed = !Best.empty();
    else
      for (auto &[Own, Found] : make_second_range(Best))
        Kernel.Findings.push_back(std::move(Found));
  }
  rankBy(Kernel.Findings,
         [](const Finding &Each) { return Each.SpeedUp.value_or(HUGE_VAL); });
}

Expected<std::string> ruleNamed(StringRef Name) {
  std::string Full =
      (Name.starts_with("roofline-") ? "" : "roofline-") + Name.str();
  SmallVector<StringRef> Known;
  for (const Rule &R : Rules)
    Known.push_back(R.Name);
  if (is_contained(Known, Full))
    return Full;
  if (any_of(GateRules, [&](const Rule &R) { return R.Name == Full; }))
    return inputError("'" + Name +
                      "' compares with the baseline and cannot be switched "
                      "off; 'roofline check --update-baseline' accepts it");
  return inputError("unknown rule '" + Name + "'" + suggestion(Full, Known));
}

} // namespace roofline
