#include "engine/RecordedLaunches.h"

#include "passes/KernelModel.h"
#include "passes/launch/Pointers.h"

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

/// A run records no addresses, so they come from the site that fits the call.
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

LaunchReport assessRecorded(const Launch &Call, const KernelModel &Model,
                            ArrayRef<LaunchPlan> Sites, const Gpu &On) {
  // With no arguments on record, a kernel's only plan may say what they were.
  bool UsesSite = Call.Args.empty() && Sites.size() == 1;
  LaunchPlan Plan = UsesSite ? Sites[0] : LaunchPlan();
  Plan.Given = {.Grid = Call.Grid,
                .Block = Call.Block,
                .Args = UsesSite ? Plan.Given.Args : Call.Args};
  // A record with none may be from before traces had it.
  if (Call.SharedBytes != 0)
    Plan.Given.SharedBytes = Call.SharedBytes;
  bool KnowsPointers =
      UsesSite || takePointers(Call, Sites, Model.sizes(), Plan);
  Expected<LaunchReport> Result = assess(Model, Plan, On);
  if (!Result)
    return uncountedLaunch(Call, llvm::toString(Result.takeError()));

  if (!KnowsPointers)
    Result->markAssumed(
        {Assumption::Convention, Model.where(),
         "its launch sites differ in how their pointers overlap or "
         "are aligned; "
         "each is taken for an array of its own"});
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
                      !Plan.Given.Args.contains(Each.Name);
             })) {
    Result->markAssumed(
        {Assumption::Size, Plan.Site,
         "the run recorded no arguments; they are taken from here"});
  }
  // That a pointer is set goes without saying.
  for (const Parameter &Each : Parameters)
    if (auto Value = Call.Args.find(Each.Name);
        Each.Type == ScalarType::Pointer && Value != Call.Args.end() &&
        toDouble(Value->second) != 0) {
      Result->Call.Args.erase(Each.Name);
      Result->Call.Assumed.erase(Each.Name);
    }
  return std::move(*Result);
}

} // namespace roofline
