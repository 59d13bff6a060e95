#include "tools/html/Causes.h"

#include "model/rules/Describe.h"
#include "support/Units.h"

#include <numeric>

using namespace llvm;

namespace roofline {

constexpr StringRef GroupNames[] = {"DRAM",       "caches and shared memory",
                                    "arithmetic", "other instructions",
                                    "waiting",    "launches and idle SMs"};

static size_t groupOf(TimeCause Cause) {
  using enum TimeCause;
  switch (Cause) {
  case Dram:
    return 0;
  case LastLevel:
  case L2:
  case L1:
  case SharedMemory:
  case ConstantMemory:
  case Atomics:
  case Spills:
    return 1;
  case Arithmetic:
  case SpecialFunctions:
    return 2;
  case IntegerDivision:
  case OtherInstructions:
  case IdleLanes:
    return 3;
  case MemoryLatency:
  case DependentInstructions:
  case Barriers:
    return 4;
  case BlockScheduling:
  case IdleSms:
  case Launch:
    return 5;
  }
  llvm_unreachable("unknown cause");
}

static std::string classOfGroup(size_t Group) { return "g" + utostr(Group); }

void CauseGroups::add(const Prediction &Time, double Calls) {
  for (const TimeShare &Each : Time.Causes)
    Seconds[groupOf(Each.Cause)] += Calls * Each.Seconds;
}

void CauseGroups::writeSegments(double Share, Markup &Page) const {
  double All = std::accumulate(Seconds.begin(), Seconds.end(), 0.0);
  if (All == 0)
    return Page.segment(Share, "plain");
  for (auto [Group, Own] : enumerate(Seconds))
    if (Own > 0)
      Page.segment(Share * Own / All, classOfGroup(Group),
                   GroupNames[Group] + ": " + asPercent(Own / All));
}

void CauseGroups::writeLegend(Markup &Page) {
  static_assert(std::size(GroupNames) == Count);
  Page.within("p class=\"legend\"", [&] {
    for (size_t Group = 0; Group < Count; ++Group)
      Page.within("span", [&] {
        Page.element("i class=\"" + classOfGroup(Group) + "\"", "");
        Page.text(GroupNames[Group]);
      });
  });
}

void writeCauses(const Prediction &Time, Markup &Page) {
  constexpr double LeastShown = 0.02;
  auto Write = [&](StringRef Name, double Seconds, StringRef Class) {
    Page.within("tr", [&] {
      Page.element("td", Name);
      Page.within("td", [&] { Page.bar(Seconds / Time.Seconds, Class); });
      Page.element("td", withUnit(Seconds, "s"));
      Page.element("td", asPercent(Seconds / Time.Seconds));
    });
  };
  Page.within("table class=\"bars causes\"", [&] {
    double Rest = 0;
    for (const TimeShare &Each : Time.Causes)
      if (Each.Seconds >= LeastShown * Time.Seconds)
        Write(describeCause(Each.Cause), Each.Seconds,
              classOfGroup(groupOf(Each.Cause)));
      else
        Rest += Each.Seconds;
    if (Rest >= LeastShown * Time.Seconds / 2)
      Write("all others", Rest, "plain");
  });
}

} // namespace roofline
