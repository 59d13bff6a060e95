// The launches that a GPU refuses.

#include "model/TensorMap.h"
#include "passes/launch/Planner.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {
namespace {

struct Violation {
  std::string Reason;
  /// The sizes that break the limit.
  std::vector<Size> Sizes;
  /// Whether another GPU takes the launch, which the program may test for.
  bool SuitsOtherGpu = false;
  /// Whether code in another file may lift the limit.
  bool MayBeLifted = false;
  /// Whether the limit is the kernel's own, so that another may take the sizes.
  bool SuitsOtherKernel = false;
};

/// Holds the sizes of a plan that are sure against a GPU's limits.
class LimitCheck {
public:
  LimitCheck(const KernelModel &Kernel, const Planner &Sizes, const Gpu &On)
      : Kernel(Kernel), Plan(Sizes.plan()), Given(Sizes.given()), On(On) {}

  std::optional<Violation> violation() const {
    std::optional<Violation> Found = ofBlock();
    if (!Found)
      Found = ofGrid();
    if (!Found)
      Found = ofTensorMaps();
    return Found ? Found : ofSharedMemory();
  }

  /// Whether the program may test the sizes and not launch.
  bool mayBeAvoided(const Violation &Found) const {
    std::set<const SizeExpr *> Parts;
    std::vector<Scalar> Values;
    for (const Size &Each : Found.Sizes) {
      visitSize(Each, [&](const SizeExpr &Node) {
        return Parts.insert(&Node).second;
      });
      if (std::optional<int64_t> Value = sure(Each); Value > 1)
        Values.emplace_back(Integer(*Value));
    }
    auto IsRelated = [&](const Size &Mention) {
      bool Shares = is_contained(Values, constantValue(Mention));
      visitSize(Mention, [&](const SizeExpr &Node) {
        return !(Shares |= Parts.contains(&Node));
      });
      return Shares;
    };
    return isRuledOut(Plan, Given) ||
           (Found.SuitsOtherKernel && Plan.ChoosesKernel) ||
           any_of(Plan.Conditions, [&](const SiteCondition &Each) {
             return !sure(Each.Holds) &&
                    (Found.SuitsOtherGpu || any_of(Each.Mentions, IsRelated));
           });
  }

  /// With 1 for an axis that is not known, and no guess at an argument.
  Launch launch() const {
    Launch Call{Plan.Given.Name,
                Plan.Given.Origin.File.empty() ? Plan.Site : Plan.Given.Origin};
    for (auto [Axes, Into, Key] : {std::tuple{&Plan.Grid, &Call.Grid, GridKey},
                                   {&Plan.Block, &Call.Block, BlockKey}})
      for (auto [Index, Extent] : enumerate(*Into)) {
        std::optional<int64_t> Known =
            *Axes ? sure((**Axes)[Index]) : std::nullopt;
        Extent = Known.value_or(1);
        if (!Known)
          Call.Assumed.insert(Key);
      }
    for (const auto &[Name, Tree] : Plan.Args)
      if (std::optional<SizeValue> Found = evaluate(Tree, Given);
          Found && !Found->Assumed)
        Call.Args[Name] = Found->Value;
    return Call;
  }

private:
  std::optional<int64_t> sure(const Size &Tree) const {
    std::optional<SizeValue> Found = evaluate(Tree, Given);
    std::optional<Integer> Whole =
        Found && !Found->Assumed ? toInteger(Found->Value) : std::nullopt;
    return Whole ? std::optional(lesser(*Whole, INT64_MAX / 2).toInt64())
                 : std::nullopt;
  }

  std::optional<Violation> ofAxes(ArrayRef<Size> Axes, StringRef What,
                                  const Dim3 &Most) const {
    for (auto [Axis, Limit, Letter] : zip(Axes, Most, StringRef("xyz")))
      if (std::optional<int64_t> Extent = sure(Axis);
          Extent && (*Extent < 1 || (*Extent > Limit &&
                                     (On.capability() != 0 || On.isCdna()))))
        return Violation{formatv("{0}.{1} is {2}, and must be 1 to {3}", What,
                                 Letter, *Extent, Limit),
                         {Axis}};
    return std::nullopt;
  }

  std::optional<Violation> ofBlock() const {
    if (!Plan.Block)
      return std::nullopt;
    if (std::optional<Violation> Found =
            ofAxes(*Plan.Block, "block", longestAxes(true, On.isCdna())))
      return Found;
    Integer Threads = 1;
    bool IsWhole = true;
    for (const Size &Axis : *Plan.Block) {
      Threads *= sure(Axis).value_or(1);
      IsWhole &= sure(Axis).has_value();
    }
    if (std::optional<Dim3> Own =
            Kernel.target().requiredBlockOf(Kernel.body()))
      for (auto [Axis, Needed, Letter] :
           zip(*Plan.Block, *Own, StringRef("xyz")))
        if (sure(Axis).value_or(Needed) != Needed)
          return Violation{
              formatv("block.{0} is {1}, and the kernel was compiled for {2}",
                      Letter, *sure(Axis), Needed),
              {Axis}};
    int64_t Bound = Kernel.target().launchBoundOf(Kernel.body());
    bool IsBounded = Bound > 0 && Bound < MaxBlockThreads;
    if (Threads <= (IsBounded ? Bound : MaxBlockThreads))
      return std::nullopt;
    Violation Found{
        formatv("the block has {0}{1} threads, and {2} {3}",
                IsWhole ? "" : "at least ", Threads.str(),
                IsBounded ? "__launch_bounds__ allows" : "the limit is",
                IsBounded ? Bound : MaxBlockThreads),
        {constantSize(Threads)}};
    append_range(Found.Sizes, *Plan.Block);
    Found.SuitsOtherKernel = Threads <= MaxBlockThreads;
    return Found;
  }

  std::optional<Violation> ofGrid() const {
    if (!Plan.Grid)
      return std::nullopt;
    if (std::optional<Violation> Found =
            ofAxes(*Plan.Grid, "grid", longestAxes(false, On.isCdna())))
      return Found;
    if (On.isCdna() && Plan.Block)
      for (auto [Axis, Width, Letter] :
           zip(*Plan.Grid, *Plan.Block, StringRef("xyz")))
        if (Integer Threads =
                Integer(sure(Axis).value_or(1)) * sure(Width).value_or(1);
            Threads > MaxAxisThreadsOnAmd)
          return Violation{
              formatv("there are {0} threads along {1}, and the limit is {2}",
                      Threads.str(), Letter, MaxAxisThreadsOnAmd),
              {Axis, Width}};
    std::optional<Dim3> Own = Kernel.target().clusterOf(Kernel.body());
    Dim3 Blocks = Own.value_or(Plan.Given.Cluster.value_or(Dim3{1, 1, 1}));
    if (!Own && !Plan.Given.Cluster && Plan.Cluster)
      for (auto [Extent, AtSite] : zip(Blocks, *Plan.Cluster))
        Extent = std::max<int64_t>(sure(AtSite).value_or(1), 1);
    for (auto [Axis, Cluster, Letter] :
         zip(*Plan.Grid, Blocks, StringRef("xyz")))
      if (std::optional<int64_t> Extent = sure(Axis);
          Extent && *Extent % Cluster != 0)
        return Violation{formatv("grid.{0} is {1}, which is no multiple of the "
                                 "{2} in {3}",
                                 Letter, *Extent, Cluster,
                                 Own ? "__cluster_dims__" : "its cluster"),
                         {Axis},
                         false,
                         false,
                         true};
    return std::nullopt;
  }

  std::optional<Violation> ofTensorMaps() const {
    for (const KernelInput &Input : Kernel.inputs()) {
      if (!Input.InMap || Input.InMap->Field != MapData)
        continue;
      std::string Map = StringRef(Input.Name).rsplit('.').first.str();
      std::map<std::string, Scalar> Fields;
      std::vector<Size> Sizes;
      for (unsigned Field = MapType; Field < MapFields; ++Field)
        if (auto Tree = Plan.Args.find(Map + mapFieldSuffix(Field));
            Tree != Plan.Args.end())
          if (std::optional<int64_t> Value = sure(Tree->second)) {
            Fields[Tree->first] = Integer(*Value);
            Sizes.push_back(Tree->second);
          }
      if (std::optional<std::string> Fault = faultOfMap(Fields, Map))
        return Violation{"its tensor map cannot be encoded: " + *Fault,
                         std::move(Sizes)};
    }
    return std::nullopt;
  }

  std::optional<Violation> ofSharedMemory() const {
    std::optional<SharedMemoryLimits> Limit =
        Kernel.target().sharedMemoryLimits(On);
    std::optional<int64_t> Dynamic =
        Plan.SharedBytes ? sure(Plan.SharedBytes) : std::nullopt;
    if (!Limit || Dynamic <= 0)
      return std::nullopt;
    int64_t Static = Kernel.staticSharedBytes(), Total = Static + *Dynamic;
    Violation Found{formatv("a block needs {0} bytes of shared memory", Total),
                    {Plan.SharedBytes}};
    Found.SuitsOtherKernel = *Dynamic <= Limit->OnThisGpu;
    if (Static != 0)
      Found.Reason += formatv(" ({0} of them static)", Static);
    if (Total > Limit->OnThisGpu) {
      Found.Reason += formatv(", and the limit is {0}", Limit->OnThisGpu);
      Found.SuitsOtherGpu = Total <= Limit->OnAnyGpu;
      return Found;
    }
    // Whoever gives the size knows that the program asks for it.
    if (Total <= Limit->WithoutOptIn || Plan.Given.SharedBytes ||
        Dynamic <= Plan.OptIn.Bytes)
      return std::nullopt;
    if (Plan.OptIn.Bytes)
      Found.Reason += formatv(", and cudaFuncSetAttribute allows {0} dynamic",
                              *Plan.OptIn.Bytes);
    else
      Found.Reason += formatv(", and more than {0} takes cudaFuncSetAttribute",
                              Limit->WithoutOptIn);
    Found.MayBeLifted = Plan.OptIn.MayBeElsewhere;
    return Found;
  }

  const KernelModel &Kernel;
  const LaunchPlan &Plan;
  const SizeBindings &Given;
  const Gpu &On;
};

/// A grid that stays while a size grows may leave a part of the problem undone.
void noteShortGrid(const KernelModel &Kernel, const Planner &Sizes,
                   LaunchReport &Report) {
  for (auto [Axis, Letter] : enumerate(StringRef("xyz")))
    if (std::optional<int64_t> Needed =
            Sizes.hasStaleGrid() && Sizes.plan().KeepsLiterals
                ? longerFit(Kernel, Report.Call, Axis)
                : std::nullopt)
      Report.Work.Assumptions.push_back(
          {Assumption::Convention, Kernel.where(),
           formatv("the site's grid.{0} of {1} is kept, though these sizes "
                   "have work for {2}; --grid sets another",
                   Letter, Report.Call.Grid[Axis], *Needed)});
}

} // namespace

Expected<LaunchReport> assessOrRefuse(const KernelModel &Kernel,
                                      const LaunchPlan &Plan, const Gpu &On) {
  Planner Sizes(Kernel, Plan, On, Role::Distance);
  if (Error Wrong = Sizes.check())
    return Wrong;
  LimitCheck Checked(Kernel, Sizes, On);
  std::optional<Violation> Found = Checked.violation();
  if (Found && Plan.Doubt.empty() && !Found->MayBeLifted &&
      !Checked.mayBeAvoided(*Found)) {
    Launch Call = Checked.launch();
    Call.Refusal = Found->Reason;
    LaunchReport Refused = uncountedLaunch(
        std::move(Call), "the GPU refuses this launch: " + Found->Reason);
    Refused.Work.Assumptions[0].Where =
        Plan.Site.File.empty() ? Kernel.where() : Plan.Site;
    return Refused;
  }

  Expected<LaunchReport> Report = assess(Kernel, Plan, On);
  if (!Report)
    return Report;
  const Location &Where = Plan.Site.File.empty() ? Kernel.where() : Plan.Site;
  if (Found)
    Report->markAssumed(
        {Assumption::Convention, Where,
         Found->MayBeLifted
             ? Found->Reason + "; other code is taken to call it"
             : "the GPU would refuse the site's launch, which the "
               "program is taken to avoid: " +
                   Found->Reason});
  if (!Plan.Doubt.empty())
    Report->markAssumed({Assumption::Convention, Where, Plan.Doubt});
  noteShortGrid(Kernel, Sizes, *Report);
  return Report;
}

} // namespace roofline
