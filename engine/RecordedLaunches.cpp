#include "engine/RecordedLaunches.h"

#include "passes/KernelModel.h"
#include "passes/launch/Pointers.h"
#include "runtime/format/KernelName.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

static bool mayHaveMade(const LaunchPlan &Site, const Launch &Call) {
  auto Fits = [](const Size &Tree, const Scalar &Value) {
    return toDouble(constantValue(Tree).value_or(Value)) == toDouble(Value);
  };
  auto FitsAxes = [&](const auto &Axes, const Dim3 &Extents) {
    return !Axes ||
           llvm::equal(*Axes, Extents, [&](const Size &Axis, int64_t Extent) {
             return Fits(Axis, Integer(Extent));
           });
  };
  return FitsAxes(Site.Grid, Call.Grid) && FitsAxes(Site.Block, Call.Block) &&
         all_of(Call.Args, [&](const auto &Each) {
           auto AtSite = Site.Args.find(Each.first);
           return AtSite == Site.Args.end() ||
                  Fits(AtSite->second, Each.second);
         });
}

/// Where a run has no addresses, they come from the site that fits the call.
/// False if several fit, and differ in their pointers.
static bool takePointers(const Launch &Call, ArrayRef<LaunchPlan> Sites,
                         const TargetSizes &Sizes, LaunchPlan &Into) {
  const LaunchPlan *Chosen = nullptr;
  for (const LaunchPlan &Site : Sites) {
    if (!mayHaveMade(Site, Call))
      continue;
    if (Chosen && targetsOf(Chosen->Pointers, {}, Sizes) !=
                      targetsOf(Site.Pointers, {}, Sizes))
      return false;
    Chosen = Chosen ? Chosen : &Site;
  }
  if (!Chosen)
    return true;
  Into.Pointers = Chosen->Pointers;
  for (const auto &[Name, Tree] : Chosen->Args)
    if (Call.Args.contains(Name))
      Into.Args[Name] = Tree;
  return true;
}

/// As a site would have them. A pointer into no known allocation has none.
static std::map<std::string, Size>
treesOf(const std::map<std::string, PointerTarget> &Pointers) {
  std::map<std::string, Size> Allocations, Trees;
  for (const auto &[Name, To] : Pointers)
    if (!To.Array.empty())
      Trees[Name] = sizeOperation(
          SizeExpr::Add,
          {Allocations.try_emplace(To.Array, unknownSize()).first->second,
           constantSize(Integer(To.Offset))});
  return Trees;
}

/// A flag that the program never set may hold any byte.
static std::map<std::string, Scalar>
withPlainFlags(std::map<std::string, Scalar> Args,
               ArrayRef<KernelInput> Inputs) {
  for (const KernelInput &Input : Inputs)
    if (auto Flag = Args.find(Input.Name);
        Input.Type == ScalarType::Boolean && Flag != Args.end())
      Flag->second = Integer(toDouble(Flag->second) != 0 ? 1 : 0);
  return Args;
}

/// That a pointer is set goes without saying.
static void hideSetPointers(const KernelModel &Model, Launch &Call) {
  for (const KernelInput &Each : Model.inputs())
    if (auto Value = Call.Args.find(Each.Name);
        Each.Type == ScalarType::Pointer && Value != Call.Args.end() &&
        toDouble(Value->second) != 0) {
      Call.Args.erase(Value);
      Call.Assumed.erase(Each.Name);
    }
}

static void doubtUnplaced(const std::map<std::string, PointerTarget> &Pointers,
                          const KernelModel &Model, LaunchReport &Report) {
  for (const auto &[Name, To] : Pointers)
    if (To.Array.empty() && Report.Work.Footprints.contains(Name))
      Report.markAssumed({Assumption::Convention, Model.where(),
                          "'" + Name +
                              "' is in no allocation that was recorded; it is "
                              "taken for an array of its own"});
}

static LaunchReport refusedLaunch(Launch Call, const Location &Where) {
  Call.Origin = Where;
  Call.Pointers.clear();
  std::string Reason = "the GPU refuses this launch: " + Call.Refusal;
  return uncountedLaunch(std::move(Call), Reason);
}

LaunchReport assessRecorded(const Launch &Call, const KernelModel &Model,
                            ArrayRef<LaunchPlan> Sites, const Gpu &On,
                            bool HasNotRun) {
  // With no arguments on record, a kernel's only plan may say what they were.
  bool UsesSite = Call.Args.empty() && Sites.size() == 1;
  LaunchPlan Plan = UsesSite ? Sites[0] : LaunchPlan();
  Plan.Given = {.Grid = Call.Grid,
                .Block = Call.Block,
                .Args = UsesSite ? Plan.Given.Args
                                 : withPlainFlags(Call.Args, Model.inputs())};
  Plan.Given.Cluster = Call.Cluster;
  Plan.Given.Sample = Call.Sample;
  // A record with none may be from before traces had it.
  if (Call.SharedBytes != 0)
    Plan.Given.SharedBytes = Call.SharedBytes;
  bool KnowsPointers = UsesSite || !Call.Pointers.empty() ||
                       takePointers(Call, Sites, Model.sizes(), Plan);
  if (!Call.Pointers.empty())
    Plan.Pointers = treesOf(Call.Pointers);
  auto Fits = [&](const LaunchPlan &Site) { return mayHaveMade(Site, Call); };
  if (HasNotRun && count_if(Sites, Fits) == 1)
    Plan.Site = find_if(Sites, Fits)->Site;
  Expected<LaunchReport> Result = !Call.Refusal.empty()
                                      ? refusedLaunch(Call, Plan.Site)
                                  : HasNotRun ? assessOrRefuse(Model, Plan, On)
                                              : assess(Model, Plan, On);
  if (!Result)
    return uncountedLaunch(Call, llvm::toString(Result.takeError()));

  if (!KnowsPointers)
    Result->markAssumed(
        {Assumption::Convention, Model.where(),
         "its launch sites differ in how their pointers overlap or "
         "are aligned; "
         "each is taken for an array of its own"});
  doubtUnplaced(Call.Pointers, Model, *Result);
  std::vector<Parameter> Parameters = parametersOf(Model);
  if (!Call.Assumed.empty()) {
    Result->Call.Assumed.insert(Call.Assumed.begin(), Call.Assumed.end());
    Result->markAssumed(
        {Assumption::Size,
         {},
         "a graph launched it; its arguments are taken to be those of "
         "the last call with this grid and block"});
  } else if (UsesSite && any_of(Parameters, [&](const Parameter &Each) {
               return Each.DecidesCounts && Each.Type != ScalarType::Pointer &&
                      Each.Variable.empty() &&
                      !Plan.Given.Args.contains(Each.Name);
             })) {
    Result->markAssumed(
        {Assumption::Size, Plan.Site,
         "the run recorded no arguments; they are taken from here"});
  }
  hideSetPointers(Model, Result->Call);
  return std::move(*Result);
}

ArrayUses usesOfRecorded(const Launch &Call, const KernelModel &Model,
                         const LaunchReport &Counted) {
  if (!Counted.Predicted || !Counted.Call.Assumed.empty())
    return {};
  Launch Given = Call;
  Given.Sample.reset();
  Given.Args = withPlainFlags(Call.Args, Model.inputs());
  return arrayUsesOf(Model, std::move(Given));
}

namespace {
/// What a site makes of a recorded launch's arguments, as far as that is sure.
struct SiteSizes {
  std::optional<Dim3> Grid, Block;
  std::optional<int64_t> SharedBytes;
};
} // namespace

/// Nothing if the site cannot pass these arguments.
static std::optional<SiteSizes> sizesAt(const LaunchPlan &Site,
                                        const LaunchShape &Shape) {
  if (!mayHaveMade({.Args = Site.Args}, {.Args = Shape.Args}))
    return std::nullopt;
  SizeBindings Values;
  for (const auto &[Name, Value] : Shape.Args)
    if (auto Tree = Site.Args.find(Name); Tree != Site.Args.end())
      setVariable(Tree->second, Value, Values);
  if (isRuledOut(Site, Values))
    return std::nullopt;
  auto Sure = [&](const Size &Tree) -> std::optional<int64_t> {
    std::optional<SizeValue> Found =
        Tree && Site.Doubt.empty() ? evaluate(Tree, Values) : std::nullopt;
    std::optional<Integer> Whole =
        Found && !Found->Assumed ? toInteger(Found->Value) : std::nullopt;
    return Whole && Whole->fitsInt64() ? std::optional(Whole->toInt64())
                                       : std::nullopt;
  };
  auto SureAxes = [&](const auto &Axes) -> std::optional<Dim3> {
    if (!Axes || !all_of(*Axes, Sure))
      return std::nullopt;
    return Dim3{*Sure((*Axes)[0]), *Sure((*Axes)[1]), *Sure((*Axes)[2])};
  };
  return SiteSizes{SureAxes(Site.Grid), SureAxes(Site.Block),
                   Sure(Site.SharedBytes)};
}

/// Adds to \p Plan the host functions of the sites that can have made it, but
/// for those in \p Spoken, which an earlier launch stands for.
static void takeHostCalls(ArrayRef<LaunchPlan> Sites,
                          std::set<const LaunchPlan *> &Spoken,
                          LaunchPlan &Plan) {
  const LaunchShape &Shape = Plan.Given;
  for (const LaunchPlan &Site : Sites)
    if (std::optional<SiteSizes> Now = sizesAt(Site, Shape);
        Now && Now->Grid.value_or(*Shape.Grid) == Shape.Grid &&
        Now->Block.value_or(*Shape.Block) == Shape.Block &&
        Spoken.insert(&Site).second)
      addCalls(Plan.CalledIn, Site.CalledIn);
}

/// Whether blocks of these two shapes put the same threads together.
static bool haveSameWarps(const Dim3 &A, const Dim3 &B, int64_t WarpSize) {
  auto IsRow = [](const Dim3 &Block) { return Block[1] * Block[2] == 1; };
  return A == B || (IsRow(A) && IsRow(B) && std::min(A[0], B[0]) >= WarpSize) ||
         (A[0] % WarpSize == 0 && B[0] % WarpSize == 0);
}

static void followSites(ArrayRef<LaunchPlan> Sites, LaunchPlan &Plan) {
  LaunchShape &Shape = Plan.Given;
  std::optional<SiteSizes> Changed;
  for (const LaunchPlan &Site : Sites) {
    std::optional<SiteSizes> Now = sizesAt(Site, Shape);
    if (!Now)
      continue;
    if (Now->Grid.value_or(*Shape.Grid) == Shape.Grid &&
        Now->Block.value_or(*Shape.Block) == Shape.Block &&
        Now->SharedBytes.value_or(*Shape.SharedBytes) == Shape.SharedBytes) {
      Shape.Origin = Site.Site;
      return;
    }
    if (!Changed) {
      Changed = Now;
      Shape.Origin = Site.Site;
    }
  }
  if (!Changed)
    return;
  // A grid that the site leaves open keeps its threads.
  if (Changed->Block && !Changed->Grid)
    for (auto [Blocks, Old, New] :
         zip(*Shape.Grid, *Shape.Block, *Changed->Block))
      Blocks = divideCeilSigned(Blocks * Old, std::max<int64_t>(New, 1));
  Shape.Grid = Changed->Grid.value_or(*Shape.Grid);
  Shape.Block = Changed->Block.value_or(*Shape.Block);
  Shape.SharedBytes = Changed->SharedBytes.value_or(*Shape.SharedBytes);
  Shape.Refusal.clear();
}

/// The same for "k<float, 256>" and "k<float, 128>".
static std::string withoutNumbers(StringRef Name) {
  std::string Rest;
  while (!Name.empty()) {
    StringRef Word =
        Name.take_front(std::max<size_t>(Name.find_first_of("<>, "), 1));
    Rest += isDigit(Word[0]) ? "" : Word;
    Name = Name.drop_front(Word.size());
  }
  return Rest;
}

static std::array<std::string, 2> namesOf(const SourceKernel &Kernel) {
  return {portableKernelName(Kernel.Report.Symbol), Kernel.Report.DisplayName};
}

/// Its own, or else those of an instantiation that it has replaced.
static RecordedShapes::const_iterator findRecorded(const RecordedShapes &All,
                                                   const FileModel &File,
                                                   const SourceKernel &Kernel) {
  std::array<std::string, 2> Names = namesOf(Kernel);
  for (const std::string &Name : Names)
    if (All.contains(Name))
      return All.find(Name);
  for (std::string &Name : Names)
    Name = withoutNumbers(Name);
  return find_if(All, [&](const auto &Entry) {
    return is_contained(Names, withoutNumbers(Entry.first)) &&
           none_of(File.Kernels, [&](const SourceKernel &Other) {
             return Other.Report.Name == Kernel.Report.Name &&
                    is_contained(namesOf(Other), Entry.first);
           });
  });
}

std::vector<LaunchPlan> plansOfRecorded(const RecordedShapes &All,
                                        const FileModel &File,
                                        const SourceKernel &Kernel) {
  auto Found = All.empty() ? All.end() : findRecorded(All, File, Kernel);
  if (Found == All.end())
    return {};
  std::vector<KernelInput> Inputs = File.inputsOf(Kernel);
  std::vector<LaunchPlan> Plans;
  std::set<const LaunchPlan *> Spoken;
  for (const LaunchShape &Shape : Found->second) {
    LaunchPlan &Plan = Plans.emplace_back();
    Plan.Given = Shape;
    Plan.Given.Args = withPlainFlags(Shape.Args, Inputs);
    followSites(Kernel.Sites, Plan);
    if (!haveSameWarps(*Shape.Block, *Plan.Given.Block,
                       Target::of(*Kernel.Body).sizes().WarpSize))
      Plan.Given.Sample.reset();
    if (!is_contained(namesOf(Kernel), Found->first) &&
        Plan.Given.Grid == Shape.Grid && Plan.Given.Block == Shape.Block)
      Plan.Doubt =
          "its launch is that of '" + Found->first + "', which was recorded";
    Plan.Site = Plan.Given.Origin;
    if (Shape.Calls > 0)
      Plan.CalledIn = {{.Function = TheRecording, .Times = Shape.Calls}};
    takeHostCalls(Kernel.Sites, Spoken, Plan);
    Plan.Pointers = treesOf(*Shape.Pointers);
    for (const KernelInput &Input : Inputs)
      if (Input.Type == ScalarType::Pointer)
        Plan.Given.Args.try_emplace(Input.Name, Integer(1));
  }
  return Plans;
}

void followRenames(const KernelModel &Model, LaunchPlan &Plan,
                   std::vector<Note> &Warnings) {
  std::map<std::string, Scalar> &Args = Plan.Given.Args, Lost = Args;
  for (const KernelInput &Input : Model.inputs())
    Lost.erase(Input.Name);
  if (Lost.empty())
    return;
  std::vector<std::string> Lacking;
  for (const Parameter &Each : parametersOf(Model))
    if (Each.DecidesCounts && !Args.contains(Each.Name))
      Lacking.push_back(Each.Name);
  if (Lacking.empty())
    return;
  Note Said{Model.where(), "the recording has '" +
                               join(make_first_range(Lost), "', '") +
                               "' and not '" + join(Lacking, "', '") + "'"};
  if (Lost.size() == 1 && Lacking.size() == 1) {
    Args.erase(Lost.begin()->first);
    Args[Lacking[0]] = Lost.begin()->second;
    Plan.Doubt = Said.Message += ", which is taken to be its new name";
  }
  Said.Message += "; run 'roofline predict --save' again";
  if (!is_contained(Warnings, Said))
    Warnings.push_back(std::move(Said));
}

Expected<LaunchReport> assessSaved(const KernelModel &Model,
                                   const LaunchPlan &Plan, const Gpu &On) {
  const LaunchShape &Shape = Plan.Given;
  Expected<LaunchReport> Result =
      Shape.Refusal.empty() ? assessOrRefuse(Model, Plan, On)
                            : refusedLaunch({.Grid = *Shape.Grid,
                                             .Block = *Shape.Block,
                                             .Args = Shape.Args,
                                             .Refusal = Shape.Refusal},
                                            Plan.Site);
  if (Result) {
    doubtUnplaced(*Shape.Pointers, Model, *Result);
    hideSetPointers(Model, Result->Call);
  }
  return Result;
}

} // namespace roofline
