#include "passes/formula/Resizer.h"

#include "passes/Budgets.h"
#include "passes/count/Count.h"
#include "passes/launch/Pointers.h"
#include "passes/launch/Roles.h"

using namespace llvm;

namespace roofline {

bool followsFromLaunch(const Counts &Work, Metric Of) {
  return Work.Accuracies[Of] == Accuracy::Exact ||
         all_of(Work.Assumptions, [](const Assumption &A) {
           return A.Why == Assumption::Convention || A.Why == Assumption::Cache;
         });
}

Resizer::Resizer(const KernelModel &Kernel, const LaunchPlan &Plan,
                 const LaunchReport &Report, Budget &Steps)
    : Kernel(Kernel), Plan(Plan), Steps(Steps), Base(Report.Call) {
  Base.Assumed.clear();
  Roles Uses(Kernel);
  for (const KernelInput &Input : Kernel.inputs()) {
    auto Given = Base.Args.find(Input.Name);
    if (Given == Base.Args.end() || !isInteger(Input.Type) ||
        Uses.of(Input) == Role::None || toDouble(Given->second) < 1)
      continue;
    Inputs.push_back(&Input);
    Names.push_back(Input.Name);
    Origin.push_back(toInteger(Given->second).value_or(1));
  }
  for (unsigned Axis = 0; Axis < Base.Grid.size(); ++Axis)
    if (Uses.reads(SpecialRegister::BlockIndex, Axis))
      FittedAxes.push_back(Axis);
  findFreeAxes(Report.Work);
  for (unsigned Axis : FreeAxes) {
    Names.push_back(std::string("gridDim.") + "xyz"[Axis]);
    Origin.emplace_back(Base.Grid[Axis]);
  }
}

/// An axis follows the guards if they give this launch's grid, or one that does
/// the same work.
void Resizer::findFreeAxes(const Counts &Work) {
  PartialGrid Known{Base.Grid[0], Base.Grid[1], Base.Grid[2]};
  for (unsigned Axis : FittedAxes)
    Known[Axis].reset();
  PartialGrid Fitted =
      Inputs.empty() ? Known : fitGrid(Kernel, Base, Known, &Steps);
  erase_if(FittedAxes, [&](unsigned Axis) {
    Launch Other = Base;
    Other.Grid[Axis] = Fitted[Axis].value_or(0);
    bool Follows = Other.Grid == Base.Grid;
    if (!Follows && isLaunchable(Other.Grid, false)) {
      Counts There =
          countWithin(Kernel, Other, Gpu(), Scenario::Typical, &Steps);
      Follows =
          There.Flops == Work.Flops && There.Bytes[RequestedBytes].total() ==
                                           Work.Bytes[RequestedBytes].total();
    }
    if (!Follows && Base.Grid[Axis] > 1)
      FreeAxes.push_back(Axis);
    return !Follows;
  });
}

/// In k(a, a + n, n), the second pointer moves with the size.
void Resizer::movePointers(Launch &Call) const {
  SizeBindings Values;
  for (const auto &[Name, Value] : Call.Args)
    if (auto AtSite = Plan.Args.find(Name);
        AtSite != Plan.Args.end() && constantValue(AtSite->second) != Value)
      setVariable(AtSite->second, Value, Values);
  placePointers(Kernel, Plan.Pointers, Values, Call, &Steps);
}

std::optional<Counts> Resizer::countAt(const SizePoint &Sizes, const Gpu &On) {

  if (!Steps.spend(budget::StepsPerRecount) ||
      any_of(Sizes, [](auto &Size) { return Size < 1; }))
    return std::nullopt;
  Launch Call = Base;
  for (auto [Input, Size] : zip(Inputs, Sizes)) {
    if (Size.wrapped(8 * Input->Bytes, Input->Type == ScalarType::Signed) !=
        Size)
      return std::nullopt;
    Call.Args[Input->Name] = Size;
  }
  for (auto [Axis, Size] : zip(FreeAxes, drop_begin(Sizes, Inputs.size())))
    Call.Grid[Axis] = lesser(Size, INT64_MAX).toInt64();
  if (!isLaunchable(Call.Grid, false, On.isCdna()))
    return std::nullopt;

  if (Sizes != Origin && !FittedAxes.empty()) {
    PartialGrid Known{Call.Grid[0], Call.Grid[1], Call.Grid[2]};
    for (unsigned Axis : FittedAxes)
      Known[Axis].reset();
    Known = fitGrid(Kernel, Call, Known, &Steps);
    // Past the grids that are tried, no guard shows; a smaller problem still
    // fits the launch's own.
    bool Shrinks = llvm::equal(Sizes, Origin, std::less_equal());
    for (unsigned Axis : FittedAxes)
      Call.Grid[Axis] = Known[Axis].value_or(Shrinks ? Base.Grid[Axis] : 0);
    if (!isLaunchable(Call.Grid, false, On.isCdna()))
      return std::nullopt;
  }
  movePointers(Call);
  Counts Work = countWithin(Kernel, Call, On, Scenario::Typical, &Steps);
  return Steps.exhausted() ? std::nullopt : std::optional(std::move(Work));
}

} // namespace roofline
