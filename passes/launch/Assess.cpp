#include "passes/launch/Planner.h"

#include "model/rules/Rules.h"
#include "model/time/ExpectedTime.h"
#include "passes/Guesses.h"
#include "passes/launch/GridFit.h"
#include "support/Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace roofline {
namespace {

constexpr std::array Uncertain{Assumption::Data, Assumption::Address,
                               Assumption::Cache};

std::string firstFew(ArrayRef<std::string> Items) {
  constexpr size_t MaxNamed = 3;
  return join(Items.take_front(MaxNamed), ", ") +
         (Items.size() > MaxNamed ? " and more" : "");
}

bool sampleFailed(const Counts &Work) {
  return Work.Sample && !Work.Sample->Failure.empty();
}

/// Tries other plausible data and sizes on a launch that has a verdict.
class Prober {
public:
  Prober(const KernelModel &Kernel, const Gpu &On, LaunchReport &Report)
      : Kernel(Kernel), On(On), Report(Report), Usual(Report.Result.Bound) {}

  /// Gives the lean counts, unless nothing is uncertain.
  std::optional<Counts> varyData() {
    const Counts &Work = Report.Work;
    if (!Work.restsOnSample() && none_of(Uncertain, [&](Assumption::Kind Why) {
          return Work.first(Why);
        }))
      return std::nullopt;
    std::optional<Counts> Lean;
    PlausibleRange Range{total(Work.Flops), total(Work.Flops), Work.DramBytes,
                         Work.DramBytes};
    bool Flips = false;
    Launch Call = Report.Call;
    Call.Sample = Work.Sample;
    for (Scenario Data : {Scenario::Lean, Scenario::Heavy}) {
      Counts Other = count(Kernel, Call, On, Data);
      Range = {lesser(Range.LeastFlops, total(Other.Flops)),
               greater(Range.MostFlops, total(Other.Flops)),
               lesser(Range.LeastDramBytes, Other.DramBytes),
               greater(Range.MostDramBytes, Other.DramBytes)};
      Flips |= flips(Other);
      if (Data == Scenario::Lean)
        Lean = std::move(Other);
    }
    Report.Plausible = Range;
    if (Flips)
      Reasons.push_back(describeData());
    return Lean;
  }

  void varySizes(const Planner &Sizes, Role Of, ArrayRef<Sizing> Others) {
    for (const Sizing &With : Others) {
      std::optional<Launch> Call = Sizes.launch(With);
      if (!Call || Call->Args == Report.Call.Args)
        continue;

      Counts Other = count(Kernel, *Call, On);
      // A sample that fails at these sizes leaves only guesses.
      if (!flips(Other) ||
          (sampleFailed(Other) && !sampleFailed(Report.Work)) ||
          (Of == Role::Extent &&
           Other.Bytes[UniqueBytes].total() * guess::ToyRatio <
               Report.Work.Bytes[UniqueBytes].total()))
        continue;
      SmallVector<std::string> Names, Values;
      for (const std::string &Name : Sizes.unknownArguments(Of))
        if (Call->Args.contains(Name)) {
          Names.push_back("'" + Name + "'");
          Values.push_back(Name + " = " + toString(Call->Args[Name]));
        }
      if (Names.empty())
        continue;
      Reasons.push_back(
          formatv("{0} (it is {1}-bound at {2})", firstFew(Names),
                  Usual == Boundedness::Memory ? "compute" : "memory",
                  firstFew(Values)));
      return;
    }
  }

  void conclude() {
    if (Reasons.empty())
      return;
    Report.Result.Bound = Boundedness::Depends;
    Report.Result.Reason = join(Reasons, ", and on ");
  }

private:
  bool flips(const Counts &Other) const {
    Boundedness Bound = judge(Other, On).Bound;
    return Bound != Usual && Bound != Boundedness::Unknown;
  }

  std::string describeData() const {
    SmallVector<std::string> Subjects;
    for (Assumption::Kind Why : Uncertain)
      for (const Assumption &A : Report.Work.Assumptions)
        if (A.Why == Why && !is_contained(Subjects, A.Subject))
          Subjects.push_back(A.Subject);
    return Subjects.empty() ? TheSample : firstFew(Subjects);
  }

  const KernelModel &Kernel;
  const Gpu &On;
  LaunchReport &Report;
  Boundedness Usual;
  SmallVector<std::string> Reasons;
};

/// Gives the lean counts, as varyData() does.
std::optional<Counts> probe(const KernelModel &Kernel, const Gpu &On,
                            const Planner &Sizes, const Sizing &Usual,
                            LaunchReport &Report) {
  Prober Probe(Kernel, On, Report);
  std::optional<Counts> Lean = Probe.varyData();
  // With no arithmetic to speak of, no size changes the answer.
  if (total(Report.Work.MachineFlops) != 0) {

    if (Sizes.hasUnknown(Role::Extent)) {
      int64_t Large =
          Sizes.hasDefaults() ? Sizes.largeScale(false) : Usual.Scale;
      Probe.varySizes(Sizes, Role::Extent,
                      {{Large / guess::ExtentShrink, Usual.Repeats, false},
                       {Large, Usual.Repeats, false}});
    }
    if (Sizes.hasUnknown(Role::Repeats))
      Probe.varySizes(Sizes, Role::Repeats,
                      {{Usual.Scale, guess::FewRepeats, false},
                       {Usual.Scale, guess::ManyRepeats, false}});
  }
  Probe.conclude();
  return Lean;
}

Integer sectorBytes(const Counts &Work) {
  Integer Sum = 0;
  for (const ArrayFootprint &Array : make_second_range(Work.Footprints))
    Sum += Array.InSectors.total();
  return Sum;
}

/// Adds all that takes a look at the warps. \p Lean has the counts of that
/// scenario, if data decide any.
void addBreakdown(const KernelModel &Kernel, const Gpu &On,
                  const std::optional<Counts> &Lean, LaunchReport &Report) {
  const Launch &Call = Report.Call;
  Inspection Typical = inspect(Kernel, Call, Report.Work, On);
  for (Assumption &Each : Typical.Assumptions)
    if (!is_contained(Report.Work.Assumptions, Each))
      Report.Work.Assumptions.push_back(std::move(Each));
  const Breakdown &Detail = Report.Detail.emplace(std::move(Typical.Detail));
  Report.Resident = Detail.Load.occupancy(Multiprocessor(On));
  if (Report.Result.Bound != Boundedness::Unknown) {
    Report.Roofs = Demand(Call, Report.Work, Detail).roofs(On);
    double Minimum =
        minimumSeconds(Call, Report.Work, Detail, Typical.Certain, On);
    if (Lean && (Report.Work.first(Assumption::Data) || Report.Sampled ||
                 sectorBytes(*Lean) < sectorBytes(Report.Work))) {
      Inspection Least = inspect(Kernel, Call, *Lean, On, Scenario::Lean);
      Minimum = std::min(Minimum, minimumSeconds(Call, *Lean, Least.Detail,
                                                 Least.Certain, On));
    }
    Report.Result.MinimumSeconds = Minimum;
  }
  // A launch with no verdict for lack of traffic and FLOPs still takes time.
  if (!Report.Work.first(Assumption::Unseen) && !Report.Result.LacksHardware &&
      !isIdleByGuess(Report))
    Report.Predicted = predictWithRange(
        Detail.Load, On, Report.Result.MinimumSeconds.value_or(0),
        Report.Work.first(Assumption::Data) != nullptr);
  if (const Verdict &V = Report.Result; Report.Work.first(Assumption::Unseen) &&
                                        !V.LacksHardware &&
                                        V.leastSeconds() > 0) {
    double Minimum =
        minimumSeconds(Call, Report.Work, Detail, Typical.Certain, On);
    Report.Known = {V.side(), std::nullopt, Minimum,
                    std::max(Minimum, predict(Detail.Load, On).Seconds)};
    if (V.MemorySeconds > 0)
      Report.Known->Intensity = V.Ridge * V.ComputeSeconds / V.MemorySeconds;
  }
  Report.Advised = advise(Report, Kernel.where(), On);
}

Expected<Counts> countAndLog(const KernelModel &Kernel, const Launch &Call,
                             const Gpu &On) {
  std::string Path = debugLogPath(), Text;
  if (Path.empty())
    return count(Kernel, Call, On);
  raw_string_ostream Log(Text);
  Counts Work = count(Kernel, Call, On, Scenario::Typical, &Log);
  if (Error Wrong = appendToFile(Path, Text))
    return inputError("ROOFLINE_DEBUG: " + llvm::toString(std::move(Wrong)));
  return Work;
}

/// One line, which utils/fit-time reads.
Error logWorkload(const KernelModel &Kernel, Workload Load, const Gpu &On) {
  std::string Path = debugLogPath();
  if (Path.empty())
    return Error::success();
  std::string Line =
      "workload of " + Kernel.body().getName().str() + " on " + On.Name + ":";
  Load.forEachFigure([&](const std::string &Name, auto Value) {
    if (Value != 0)
      Line += " " + Name + "=" + toString(Scalar(static_cast<double>(Value)));
  });
  return appendToFile(Path, Line + "\n");
}

/// Forgets the site's formulas for the grid and the block, or else those for
/// the arguments. False if only constants are left.
bool forgetFormulas(LaunchPlan &Plan) {
  auto IsOpen = [](const Size &Tree) {
    return Tree->Op != SizeExpr::Constant && !constantValue(Tree);
  };
  bool Forgot = false;
  for (auto *Axes : {&Plan.Grid, &Plan.Block})
    if (*Axes)
      for (Size &Axis : make_filter_range(**Axes, IsOpen)) {
        Axis = untiedSize();
        Forgot = true;
      }
  return Forgot || std::erase_if(Plan.Args, [&](const auto &Argument) {
                     return IsOpen(Argument.second);
                   }) > 0;
}

/// Forgets the grid and the block, or else the arguments. Constants that cannot
/// be launched belong to a launch that the program avoids.
bool forgetConstants(LaunchPlan &Plan) {
  if (!Plan.Grid && !Plan.Block)
    return !std::exchange(Plan.Args, {}).empty();
  Plan.Grid = Plan.Block = std::nullopt;
  return true;
}

Expected<LaunchReport> assessAs(const KernelModel &Kernel,
                                const LaunchPlan &Plan, const Gpu &On,
                                Role Offsets) {
  Planner Sizes(Kernel, Plan, On, Offsets);
  if (Error Wrong = Sizes.check())
    return Wrong;

  Sizing Usual;
  std::optional<Launch> Call = Sizes.launch(Usual);
  if (!Call || !Call->Assumed.empty())
    for (Usual.Scale = std::min(
             Sizes.largeScale(true),
             Plan.Host.Agreed.empty() ? INT64_MAX : Sizes.largeScale(false));
         !(Call = Sizes.launch(Usual)) && Usual.Scale > 1;)
      Usual.Scale /= 2;
  // What suits the other kernels may be absurd for this one.
  if (!Plan.Host.Agreed.empty() &&
      (!Call || (!Call->Assumed.empty() &&
                 !staysWithin(Kernel, *Call, guess::SharedArrayBytes)))) {
    LaunchPlan Alone = Plan;
    Alone.Host.Agreed.clear();
    return assessAs(Kernel, Alone, On, Offsets);
  }
  // No guess makes the site's arithmetic launchable, so less of the site is
  // used.
  if (!Call) {
    LaunchPlan Looser = Plan;
    if (!forgetFormulas(Looser) && !forgetConstants(Looser))
      return inputError("no launch fits the given sizes", Kernel.where());
    return assessAs(Kernel, Looser, On, Offsets);
  }

  Expected<Counts> Work = countAndLog(Kernel, *Call, On);
  if (!Work)
    return Work.takeError();
  LaunchReport Report{*Call, std::move(*Work)};
  if (const auto &Seen = Report.Work.Sample; Report.Work.restsOnSample())
    Report.Sampled = {Seen->Warps, Seen->AllWarps, Seen->Error, Seen->HadData};
  Report.Result = judge(Report.Work, On);
  if (std::optional<std::string> Lacked =
          Kernel.target().lackedBy(Kernel.body(), On);
      Lacked && !Report.Result.LacksHardware)
    Report.Result = {.Reason = "it uses " + *Lacked + ", which " + On.Name +
                               " does not have",
                     .LacksHardware = true};
  std::optional<Counts> Lean;
  if (Report.Result.Bound != Boundedness::Unknown)
    Lean = probe(Kernel, On, Sizes, Usual, Report);
  else if (isIdleByGuess(Report))
    Report.Result.Reason += " at the assumed sizes";
  addBreakdown(Kernel, On, Lean, Report);
  if (Error Wrong = logWorkload(Kernel, Report.Detail->Load, On))
    return Wrong;
  // Sizes that were solved from a given grid are not shown as guesses. The
  // counts stay assumed, since the grid does not say how full its last block
  // is.
  if (Sizes.isSolved())
    std::erase_if(Report.Call.Assumed, [&](const std::string &Name) {
      return Report.Call.Args.contains(Name);
    });
  return Report;
}

} // namespace

std::string debugLogPath() {
  return sys::Process::GetEnv("ROOFLINE_DEBUG").value_or("");
}

Expected<LaunchReport> assess(const KernelModel &Kernel, const LaunchPlan &Plan,
                              const Gpu &On) {
  Expected<LaunchReport> Usual = assessAs(Kernel, Plan, On, Role::Distance);
  if (!Usual || !isIdleByGuess(*Usual))
    return Usual;
  // An offset that was taken to be large lets no thread past the guard.
  std::optional<LaunchReport> FromZero =
      expectedToOptional(assessAs(Kernel, Plan, On, Role::Start));
  if (FromZero && !isIdleByGuess(*FromZero))
    return std::move(*FromZero);
  // The site's formulas can idle it too, as end - start does with one guess for
  // both.
  LaunchPlan Looser = Plan;
  if (std::exchange(Looser.Host.Agreed, {}).empty() && !forgetFormulas(Looser))
    return Usual;
  std::optional<LaunchReport> Untied =
      expectedToOptional(assess(Kernel, Looser, On));
  if (Untied && !isIdleByGuess(*Untied))
    return std::move(*Untied);
  return Usual;
}

} // namespace roofline
