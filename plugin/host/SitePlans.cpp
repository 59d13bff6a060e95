#include "plugin/host/SitePlans.h"

#include "passes/Budgets.h"
#include "support/Rank.h"

using namespace llvm;

namespace roofline {

void SitePlans::add(LaunchPlan Plan, const TargetSizes &Sizes) {
  auto [Entry, IsNew] =
      ByFingerprint.try_emplace(fingerprint(Plan, Sizes), Kept.size());
  if (IsNew)
    Kept.push_back(std::move(Plan));
  else
    addCalls(Kept[Entry->second].CalledIn, Plan.CalledIn);
}

/// Whether it may run, then its threads, then its arguments. What is not known
/// is taken to be large.
static std::tuple<bool, double, double> magnitudeOf(const LaunchPlan &Plan) {
  static constexpr double Unknown = 0x1p24;
  auto ValueOf = [](const Size &Tree) {
    return std::max(1.0, toDouble(constantValue(Tree).value_or(Unknown)));
  };
  double Threads = 1, Arguments = 0;
  for (const auto *Axes : {&Plan.Grid, &Plan.Block})
    if (*Axes)
      for (const Size &Axis : **Axes)
        Threads *= ValueOf(Axis);
  for (const Size &Tree : make_second_range(Plan.Args))
    if (Tree->Op == SizeExpr::ToInteger)
      Arguments += std::log(ValueOf(Tree));
  return {!isRuledOut(Plan, {}), Threads, Arguments};
}

void SitePlans::keepLargest() {
  if (Kept.size() <= budget::LaunchesPerKernel)
    return;
  std::vector<LaunchPlan *> Ranked;
  append_range(Ranked, make_pointer_range(Kept));
  rankBy(Ranked, [](const LaunchPlan *Plan) { return magnitudeOf(*Plan); });
  // Their functions still launch the kernel, which the gate must know.
  for (const LaunchPlan *Dropped :
       drop_begin(Ranked, budget::LaunchesPerKernel)) {
    addCalls(Ranked[budget::LaunchesPerKernel - 1]->CalledIn,
             Dropped->CalledIn);
    ++LeftOut;
  }
  Ranked.resize(budget::LaunchesPerKernel);
  sort(Ranked);
  std::vector<LaunchPlan> Largest;
  append_range(Largest, make_pointee_range(Ranked));
  Kept = std::move(Largest);
}

} // namespace roofline
