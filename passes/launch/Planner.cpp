#include "passes/launch/Planner.h"

#include "passes/Guesses.h"
#include "passes/launch/DeviceProperties.h"
#include "passes/launch/Pointers.h"
#include "specs/Multiprocessor.h"

#include <cmath>

using namespace llvm;

namespace roofline {

Planner::Planner(const KernelModel &Kernel, const LaunchPlan &Plan,
                 const Gpu &On, Role Offsets)
    : Kernel(Kernel), Uses(Kernel), Plan(Plan),
      ResidentThreads(std::llround(Multiprocessor(On).Count * On.ThreadsPerSm)),
      OnAmd(On.isCdna()) {
  bindDeviceProperties(Plan, On, Given);
  bindHostValues();
  bindGiven();
  assignRoles(Offsets);
}

Error Planner::check() const {
  for (const KernelInput &Input : Kernel.inputs()) {
    auto Found = Plan.Given.Args.find(Input.Name);
    if (Found == Plan.Given.Args.end() || Input.Type == ScalarType::Real)
      continue;
    std::optional<Integer> Whole = toInteger(Found->second);
    unsigned Width = Input.Type == ScalarType::Boolean ? 1 : 8 * Input.Bytes;
    bool Signed = Input.Type == ScalarType::Signed;
    std::string Wanted = std::string(Signed ? "a signed " : "an unsigned ") +
                         std::to_string(Width) + "-bit integer";
    if (Input.Type == ScalarType::Pointer)
      Wanted = "a pointer, which takes 0 for null or 1 for set";
    int64_t Factor = 1;
    if (const auto *Parameter = dyn_cast<Argument>(Input.Holder);
        Parameter && Input.Type != ScalarType::Pointer)
      if (Attribute Needs = Kernel.body().getAttributes().getParamAttr(
              Parameter->getArgNo(), MultipleAttribute);
          Needs.isValid() && !Needs.getValueAsString().getAsInteger(10, Factor))
        Wanted += ", and this build of the kernel is for multiples of " +
                  std::to_string(Factor);
    if (!Whole || Whole->wrapped(Width, Signed) != *Whole ||
        (Factor > 1 && mod(*Whole, Integer(Factor)) != 0) ||
        (Input.Type == ScalarType::Pointer && *Whole > 1))
      return inputError(toString(Found->second) + " does not fit '" +
                            Input.Name + "': it is " + Wanted,
                        Plan.Given.Origin);
  }
  return Error::success();
}

static bool mentions(const Size &Root, const SizeExpr *Node) {
  bool Found = false;
  visitSize(Root,
            [&](const SizeExpr &Each) { return !(Found |= &Each == Node); });
  return Found;
}

/// Sets the host variable behind a value that the user gave, so that the grid
/// follows it.
void Planner::overrule(const Size &AtSite, const Scalar &Value) {
  std::optional<SizeValue> Before = evaluate(AtSite, Given);
  if (Before && toDouble(Before->Value) == toDouble(Value))
    return;
  bool GridFollows = false;
  for (const SizeExpr *Source : setVariable(AtSite, Value, Given)) {
    if (Source->isUnknown())
      return;
    GridFollows |= Plan.Grid && any_of(*Plan.Grid, [&](const Size &Axis) {
                     return mentions(Axis, Source);
                   });
  }
  GridIsStale |= !GridFollows && !Uses.reads(SpecialRegister::GridSize, 0);
}

/// Finds the size behind a given extent of the grid: the largest for which the
/// site's formula gives that extent.
void Planner::solve(const Size &AtSite, int64_t Extent) {
  SmallVector<const SizeExpr *> Open;
  visitSize(AtSite, [&](const SizeExpr &Node) {
    if (Node.isUnknown() && !Given.contains(&Node))
      Open.push_back(&Node);
    return !Given.contains(&Node);
  });
  if (Open.size() != 1)
    return;
  SizeBindings Trial = Given;
  // What overflows is too large.
  auto ExtentAt = [&](int64_t Value) {
    Trial[Open[0]] = {Integer(Value), true};
    std::optional<SizeValue> Found = evaluate(AtSite, Trial);
    return Found && toDouble(Found->Value) >= 0 ? toDouble(Found->Value)
                                                : HUGE_VAL;
  };
  constexpr int64_t Largest = int64_t{1} << 44;
  auto Wanted = static_cast<double>(Extent);
  int64_t Fits = 0, Fails = 1;
  for (; Fails < Largest && ExtentAt(Fails) <= Wanted; Fails *= 2)
    Fits = Fails;
  while (Fails - Fits > 1) {
    int64_t Middle = (Fits + Fails) / 2;
    (ExtentAt(Middle) <= Wanted ? Fits : Fails) = Middle;
  }
  // A grid that is capped says nothing of the size.
  if (ExtentAt(Fails) == Wanted + 1 && ExtentAt(Fits) == Wanted) {
    HasSolved = true;
    // A division that rounds down has no ragged end.
    bool RoundsDown = ExtentAt(1) == 0 && (Fits + 1) % (Extent + 1) == 0;
    Given[Open[0]] = {
        Integer(RoundsDown ? (Fits + 1) / (Extent + 1) * Extent : Fits), true};
  }
}

/// Decides, axis by axis, what is left of a grid that is for other values.
void Planner::loosenGrid() {
  // In (N + 255) / 256 with a macro N, only the equal value ties the axis to
  // the argument that the user replaced.
  auto IsComputedFromReplaced = [&](const Size &Axis) {
    bool Found = false;
    visitSize(Axis, [&](const SizeExpr &Node) {
      if (Node.Operands.size() > 1)
        for (const Size &Operand : Node.Operands)
          Found |= is_contained(make_second_range(Replaced.Args),
                                constantValue(Operand));
      return true;
    });
    return Found;
  };
  for (auto [Index, Axis] : enumerate(*Plan.Grid)) {
    std::optional<SizeValue> Now = evaluate(Axis, Given);
    if (!Now)
      Axis = untiedSize();
    else if (Now->Value == constantValue(Axis) &&
             Uses.reads(SpecialRegister::BlockIndex, Index) &&
             (!Plan.KeepsLiterals || Replaced.Block ||
              IsComputedFromReplaced(Axis)))
      StaleAxes.push_back(Index);
  }
}

/// A name is that of an argument, or else of a host variable, or else the end
/// of an argument's. The project's values are for host variables first, and
/// yield to those of the kernel.
void Planner::bindHostValues() {
  std::map<std::string, Scalar> &Args = Plan.Given.Args;
  auto SetVariables = [&](const std::string &Name, const Scalar &Value) {
    std::vector<const SizeExpr *> Nodes = variablesCalled(Plan, Name);
    std::optional<Integer> Whole = toInteger(Value);
    for (const SizeExpr *Node : Nodes)
      setVariable(Size(Size(), Node), Whole ? *Whole : Value, Given);
    return !Nodes.empty();
  };
  auto SetArguments = [&](const std::string &Name, const Scalar &Value) {
    for (const KernelInput &Input : Kernel.inputs())
      if (isCalled(Input.Name, Name))
        Args.try_emplace(Input.Name, Value);
  };
  for (const auto &[Name, Value] : Plan.Host.Given)
    SetVariables(Name, Value);
  if (!Plan.Host.Pinned.empty())
    visitSizes(Plan, [&](const SizeExpr &Node) {
      if (auto Then = Plan.Host.Pinned.find(Node.Name);
          Node.isUnknown() && Then != Plan.Host.Pinned.end())
        Given[&Node] = {Then->second};
      return true;
    });
  for (const auto &[Name, Value] : std::map(Args))
    if (!is_contained(
            map_range(Kernel.inputs(), std::mem_fn(&KernelInput::Name)),
            Name) &&
        !SetVariables(Name, Value))
      SetArguments(Name, Value);
  for (const auto &[Name, Value] : Plan.Host.Given)
    for (const KernelInput &Input : Kernel.inputs())
      if (isCalled(Input.Name, Name) &&
          isInteger(Input.Type) == toInteger(Value).has_value() &&
          Input.Type != ScalarType::Pointer &&
          variablesCalled(Plan, Name).empty() &&
          !(Plan.Args.contains(Input.Name) &&
            evaluate(Plan.Args[Input.Name], Given)))
        Args.try_emplace(Input.Name, Value);
}

void Planner::bindGiven() {
  for (auto &[Name, Value] : Plan.Given.Args) {
    const auto *Input = find_if(Kernel.inputs(), [&](const KernelInput &Each) {
      return Each.Name == Name;
    });
    if (Input == Kernel.inputs().end())
      continue;
    if (std::optional<Integer> Whole = toInteger(Value);
        Whole && Input->Type != ScalarType::Real)
      Value = *Whole;
    if (auto AtSite = Plan.Args.find(Name);
        AtSite != Plan.Args.end() && isInteger(Input->Type)) {
      bool WasStale = GridIsStale;
      if (std::optional<Scalar> Before = constantValue(AtSite->second))
        Replaced.Args[Name] = *Before;
      overrule(AtSite->second, Value);
      GridIsStale =
          WasStale || (GridIsStale && Uses.of(*Input) == Role::Extent);
    }
    Plan.Args[Name] = constantSize(Value);
  }
  if (Plan.Given.Block && Plan.Block) {
    Dim3 Before = *Plan.Given.Block;
    for (auto [AtSite, Extent] : zip(*Plan.Block, Before)) {
      overrule(AtSite, Integer(Extent));
      if (std::optional<Scalar> Fixed = constantValue(AtSite))
        Extent = static_cast<int64_t>(toDouble(*Fixed));
    }
    if (Before != Plan.Given.Block && isLaunchable(Before, true))
      Replaced.Block = Before;
  }
  if (Plan.Given.Grid && Plan.Grid && !GridIsStale)
    for (auto [AtSite, Extent] : zip(*Plan.Grid, *Plan.Given.Grid))
      solve(AtSite, Extent);
  auto Replace = [](std::optional<std::array<Size, 3>> &Axes,
                    const std::optional<Dim3> &By) {
    if (By)
      for (auto [Axis, Value] : zip(Axes.emplace(), *By))
        Axis = constantSize(Integer(Value));
  };
  GridIsStale &= Plan.Grid && !Plan.Given.Grid;
  if (GridIsStale)
    loosenGrid();
  Replace(Plan.Block, Plan.Given.Block);
  Replace(Plan.Grid, Plan.Given.Grid);
  if (Plan.Given.SharedBytes)
    Plan.SharedBytes = constantSize(Integer(*Plan.Given.SharedBytes));
}

/// The extents that can be evaluated. False if one of them is out of all
/// reason.
static bool evaluateAxes(const std::optional<std::array<Size, 3>> &Axes,
                         const SizeBindings &Values, PartialGrid &Into,
                         bool &Assumed) {
  if (Axes)
    for (auto [Axis, Extent] : zip(*Axes, Into))
      if (std::optional<SizeValue> Found = evaluate(Axis, Values)) {
        std::optional<Integer> Whole = toInteger(Found->Value);
        if (!Whole || *Whole < 1 || *Whole > MaxGrid[0])
          return false;
        Extent = Whole->toInt64();
        Assumed |= Found->Assumed;
      }
  Assumed |= is_contained(Into, std::nullopt);
  return true;
}

bool Planner::setBlock(const SizeBindings &Values, Launch &Call) const {
  PartialGrid Known;
  bool Assumed = false;
  if (!evaluateAxes(Plan.Block, Values, Known, Assumed))
    return false;
  for (auto [Extent, Found, Likely] :
       zip(Call.Block, Known, Uses.likelyBlock()))
    Extent = Found.value_or(Likely);
  for (auto [Extent, Found] : reverse(zip(Call.Block, Known)))
    while (!Found && Extent > 1 && !isLaunchable(Call.Block, true))
      Extent /= 2;
  if (Assumed)
    Call.Assumed.insert(BlockKey);
  return isLaunchable(Call.Block, true, OnAmd);
}

/// Where neither the site nor a guard decides an axis, a new guess for it would
/// pass for a change.
void Planner::keepBaselineAxes(const Launch &Call, PartialGrid &Known) const {
  const Dim3 &Threads = Plan.Before->Threads;
  if (!Known[0] && Uses.reads(SpecialRegister::GridSize, 0))
    Known[0] = divideCeilSigned(Threads[0], Call.Block[0]);
  for (size_t Axis : {1, 2})
    if (!Known[Axis] && Threads[Axis] == 1 && !isGuarded(Kernel, Call, Axis))
      Known[Axis] = 1;
}

bool Planner::setGrid(const SizeBindings &Values, const Sizing &With,
                      Launch &Call) const {
  PartialGrid Known;
  bool Assumed = false;
  if (!evaluateAxes(Plan.Grid, Values, Known, Assumed))
    return false;
  for (auto [Axis, Extent] : enumerate(Known))
    if (!Extent && !Uses.spans(SpecialRegister::BlockIndex, Axis))
      Extent = 1;
  // A kernel that reads gridDim.z splits its work along z, so a few blocks do.

  if (!Known[2] && Uses.reads(SpecialRegister::GridSize, 2))
    Known[2] = guess::Batch;
  bool IsOpen = !Known[0] && Uses.stridesOverGrid();
  if (Plan.Before)
    keepBaselineAxes(Call, Known);
  if (is_contained(Known, std::nullopt))
    Known = fitGrid(Kernel, Call, Known);
  // A site that is not tied to the size of such a kernel fills the GPU once.
  if (IsOpen && Plan.Grid && !Plan.Before && Known[0])
    Known[0] = std::min(
        *Known[0],
        std::max<int64_t>(ResidentThreads /
                              (Call.Block[0] * Call.Block[1] * Call.Block[2]),
                          1));
  // Beside a guarded axis, an unguarded one is a batch rather than a dimension.
  bool XIsFree = !Known[0];
  Dim3 Most{MaxGrid[0], XIsFree ? MaxGrid[1] : guess::Batch, guess::Batch};
  for (auto [Extent, Found, Limit] : zip(Call.Grid, Known, Most))
    Extent = Found.value_or(std::min(With.Scale, Limit));
  if (Plan.Before)
    for (auto [Extent, Found, Threads, Width] :
         zip(Call.Grid, Known, Plan.Before->Threads, Call.Block))
      Extent = Found.value_or((Threads + Width - 1) / Width);
  // This takes many counts, so it is left to compiled kernels with all sizes
  // given.
  if (!Plan.Grid && !IsOpen && !Plan.Before && Call.Assumed.empty() &&
      isLaunchable(Call.Grid, false) &&
      Kernel.target().requiredBlockOf(Kernel.body()))
    Call.Grid[0] = lastUsefulBlock(Kernel, Call);
  for (unsigned Axis : StaleAxes) {
    if (!isLaunchable(Call.Grid, false, OnAmd))
      break;
    Launch Before = Call;
    Before.Block = Replaced.Block.value_or(Call.Block);
    for (const auto &[Name, Value] : Replaced.Args)
      Before.Args[Name] = Value;
    std::optional<int64_t> Fitted = longerFit(Kernel, Call, Axis);
    if (!Fitted)
      Fitted = shorterFit(Kernel, Call, Before, Axis);
    Call.Grid[Axis] = Fitted.value_or(Call.Grid[Axis]);
    Assumed |= Fitted.has_value();
  }
  if (Assumed)
    Call.Assumed.insert(GridKey);
  return isLaunchable(Call.Grid, false, OnAmd);
}

void Planner::setCluster(const SizeBindings &Values, Launch &Call) const {
  Call.Cluster = Kernel.target().clusterOf(Kernel.body());
  if (!Call.Cluster)
    Call.Cluster = Plan.Given.Cluster;
  PartialGrid AtSite;
  if (bool Assumed = false;
      !Call.Cluster && evaluateAxes(Plan.Cluster, Values, AtSite, Assumed) &&
      !Assumed)
    Call.Cluster = {*AtSite[0], *AtSite[1], *AtSite[2]};

  bool Asks = any_of(seq(3U), [&](unsigned Axis) {
    return Uses.reads(SpecialRegister::ClusterSize, Axis);
  });
  if (!Call.Cluster && Asks) {
    bool IsPair =
        Call.Grid[0] % 2 == 0 && Kernel.target().needsCluster(Kernel.body());
    Call.Cluster = {IsPair ? 2 : 1, 1, 1};
    Call.Assumed.insert(ClusterKey);
  }
  if (!Asks && Call.Cluster == Dim3{1, 1, 1})
    Call.Cluster.reset();
}

/// A stride or a step that is left out has a default, so a map with one that
/// the site leaves open has no extents or no box.
void Planner::dropUnsureMaps(Launch &Call) const {
  for (const KernelInput &Input : Kernel.inputs()) {
    if (!Input.InMap || Input.InMap->Field < MapExtents ||
        !Plan.Args.contains(Input.Name) || Call.Args.contains(Input.Name))
      continue;
    std::string Map = StringRef(Input.Name).rsplit('.').first.str();
    for (unsigned Field = MapExtents;
         Field < (Input.InMap->Field < MapBox ? MapBox : MapFields); ++Field)
      if (std::string Name = Map + mapFieldSuffix(Field);
          !Plan.Given.Args.contains(Name)) {
        Call.Args.erase(Name);
        Call.Assumed.erase(Name);
      }
  }
}

std::optional<Launch> Planner::launch(const Sizing &With) const {
  auto [Entry, IsNew] = Launches.try_emplace(
      {With.Scale, With.Repeats, With.UsesDefaults || !hasDefaults()});
  if (IsNew)
    Entry->second = makeLaunch(With);
  return Entry->second;
}

std::optional<Launch> Planner::makeLaunch(const Sizing &With) const {
  SizeBindings Values = bind(With);
  Launch Call;
  Call.Name = Plan.Given.Name;
  Call.Sample = Plan.Given.Sample;
  Call.Origin = Plan.Given.Origin.File.empty() ? Plan.Site : Plan.Given.Origin;
  for (const KernelInput &Input : Kernel.inputs()) {
    auto Tree = Plan.Args.find(Input.Name);
    std::optional<SizeValue> Found =
        Tree == Plan.Args.end() ? std::nullopt : evaluate(Tree->second, Values);
    if (!Found ||
        (Found->Assumed && Uses.of(Input) == Role::None && !Input.InMap))
      continue;
    Call.Args[Input.Name] = Found->Value;
    if (!Found->Assumed)
      continue;
    Call.Assumed.insert(Input.Name);
    // The guess has overflowed the argument, or the host's arithmetic.
    std::optional<Integer> Whole = toInteger(Found->Value);
    // An unsigned extent with its top bit set has gone below zero.
    if (!Whole ||
        (Uses.mesh().degreeOf(Input) > 1 && *Whole >= guess::ImplausibleSize) ||
        (Uses.of(Input) == Role::Extent &&
         Whole->wrapped(std::max<unsigned>(8 * Input.Bytes, 32), true) < 1) ||
        Whole->wrapped(8 * Input.Bytes, Input.Type == ScalarType::Signed) !=
            *Whole)
      return std::nullopt;
  }
  for (const auto &[Node, Taken] : Values)
    if (Node->isUnknown() && !Node->Name.empty() && Node->Owner != TheDevice &&
        Unknowns.lookup(Node) != Role::BlockSize) {
      // Namesakes in different functions are one entry, the same in every run.
      Scalar &Listed =
          Call.Variables.try_emplace(Node->Name, Taken.Value).first->second;
      if (toDouble(Taken.Value) > toDouble(Listed))
        Listed = Taken.Value;
    }
  if (!setBlock(Values, Call) || !setGrid(Values, With, Call))
    return std::nullopt;
  setCluster(Values, Call);
  dropUnsureMaps(Call);
  placePointers(Kernel, Plan.Pointers, Values, Call);
  // A guessed size may ask for more than the real one could.
  if (std::optional<SizeValue> Bytes =
          Plan.SharedBytes ? evaluate(Plan.SharedBytes, Values) : std::nullopt;
      Bytes && toDouble(Bytes->Value) > 0 &&
      toDouble(Bytes->Value) <=
          (Bytes->Assumed ? guess::MostSharedBytes : MaxSharedBytes))
    Call.SharedBytes = std::llround(toDouble(Bytes->Value));
  return Call;
}

int64_t Planner::largeScale(bool UsesDefaults) const {

  // Small scales can fail too, by rounding a grid down to nothing.
  auto TooLarge = [&](int Exponent) {
    std::optional<Launch> Call =
        launch({int64_t{1} << Exponent, guess::Repeats, UsesDefaults});
    if (!Call)
      return Exponent > 8;
    bool GridGrows = Call->Assumed.contains(GridKey);
    return (GridGrows && Call->threads() > guess::Threads) ||
           !staysWithin(Kernel, *Call, guess::ArrayBytes);
  };
  int Fits = 2, Fails = 25;
  // Most problems have one dimension or two.
  for (int Likely : {24, 12, 13})
    if (Fits < Likely && Likely < Fails)
      (TooLarge(Likely) ? Fails : Fits) = Likely;
  while (Fails - Fits > 1) {
    int Middle = (Fits + Fails) / 2;
    (TooLarge(Middle) ? Fails : Fits) = Middle;
  }
  return int64_t{1} << Fits;
}

std::vector<std::string> Planner::unknownArguments(Role Wanted) const {
  std::vector<std::string> Names;
  for (const auto &[Name, Tree] : Plan.Args)
    if (any_of(Unknowns, [&](auto Entry) {
          return Entry.second == Wanted && mentions(Tree, Entry.first);
        }))
      Names.push_back(Name);
  return Names;
}

} // namespace roofline
