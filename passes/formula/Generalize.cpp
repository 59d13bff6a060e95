#include "passes/Budgets.h"
#include "passes/formula/Crossovers.h"
#include "passes/formula/Interpolation.h"

#include <numeric>

using namespace llvm;

namespace roofline {
namespace {

class FormulaFinder {
public:
  FormulaFinder(Resizer &Sizes, const Dim3 &Block)
      : Sizes(Sizes), Tile(std::lcm(Block[0], Block[1])) {}

  /// At the launch's own sizes, with none of them taken as a guess.
  const std::optional<Counts> &atOrigin() { return at(Sizes.origin()); }

  std::optional<Formula> find(StringRef Name, Metric Of,
                              function_ref<Integer(const Counts &)> Pick) {
    constexpr size_t MostTerms = 8;
    constexpr int64_t WithinOnePartIn = 20;
    auto Count = [&](const SizePoint &Point) -> std::optional<Integer> {
      const std::optional<Counts> &Work = at(Point);
      if (!Work || !followsFromLaunch(*Work, Of))
        return std::nullopt;
      return Pick(*Work);
    };
    Integer Actual = Count(Sizes.origin()).value_or(0);
    std::optional<Interpolated> Found =
        Actual == 0 ? std::nullopt : interpolate(Count, Sizes.origin(), Tile);
    if (!Found || Found->Polynomial.isConstant())
      return std::nullopt;

    SizePolynomial &Terms = Found->Polynomial;
    Terms.keepLargest(MostTerms, Sizes.origin());
    Actual *= Terms.Denominator;
    Integer Error = abs(Terms.numeratorAt(Sizes.origin()) - Actual);
    if (Error * WithinOnePartIn > Actual)
      return std::nullopt;
    Formula Result{Name.str(), Terms.str(Sizes.names()), Error == 0};
    for (size_t Index : Found->Fixed)
      Result.Fixed.push_back(Sizes.names()[Index]);
    return Result;
  }

private:
  const std::optional<Counts> &at(const SizePoint &Point) {
    auto [Entry, IsNew] = Known.try_emplace(Point);
    // A GPU with no cache spares the estimate of DRAM traffic.
    if (IsNew)
      Entry->second = Sizes.countAt(Point, Gpu());
    return Entry->second;
  }

  Resizer &Sizes;
  int64_t Tile;
  std::map<SizePoint, std::optional<Counts>> Known;
};

} // namespace

void generalize(const KernelModel &Kernel, const LaunchPlan &Plan,
                const Gpu &On, bool Thorough, LaunchReport &Report) {
  if (Report.Work.first(Assumption::Unseen))
    return;
  const int64_t Allowance =
      Thorough ? budget::ThoroughFormulaSteps : budget::FormulaSteps;
  Budget Steps(Allowance);
  Resizer Sizes(Kernel, Plan, Report, Steps);
  FormulaFinder Finder(Sizes, Report.Call.Block);
  if (Sizes.names().empty() || !Finder.atOrigin())
    return;

  auto Keep = [&](std::optional<Formula> Found) {
    if (Found)
      Report.Formulas.push_back(std::move(*Found));
  };
  for (Precision P : AllPrecisions)
    Keep(Finder.find(PrecisionNames[P], FlopsMetric,
                     [P](const Counts &Work) { return Work.Flops[P]; }));
  for (Metric M : {UniqueBytes, RequestedBytes})
    Keep(Finder.find(MetricNames[M], M, [M](const Counts &Work) {
      return Work.Bytes[M].total();
    }));

  if (Report.Result.Bound == Boundedness::Unknown ||
      total(Report.Work.Flops) == 0 ||
      !followsFromLaunch(*Finder.atOrigin(), FlopsMetric))
    return;
  Steps = Budget(Allowance);
  Report.Crossovers = findCrossovers(Sizes, Report.Work, On);
}

} // namespace roofline
