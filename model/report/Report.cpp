#include "model/report/Report.h"

#include "model/TensorMap.h"
#include "model/report/Labels.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

std::optional<int64_t> LaunchReport::recordedCalls() const {
  for (const HostCall &Each : Call.CalledIn)
    if (!Calls && Each.Function == TheRecording)
      return Each.Times;
  return Calls;
}

double LaunchReport::totalSeconds() const {
  return Predicted ? static_cast<double>(recordedCalls().value_or(1)) *
                         Predicted->Seconds
                   : 0;
}

Roof LaunchReport::lowestRoof() const {
  if (!Roofs.empty())
    return Roofs.front();
  return {Result.side() == Boundedness::Memory ? Limiter::Dram
                                               : Limiter::Compute,
          Result.leastSeconds()};
}

void LaunchReport::markAssumed(Assumption Guess) {
  Work.Assumptions.push_back(std::move(Guess));
  Work.Accuracies.fill(Accuracy::Assumed);
  if (Detail)
    Detail->SectorAccuracy = Detail->WavefrontAccuracy = Accuracy::Assumed;
}

LaunchReport uncountedLaunch(Launch Call, const std::string &Reason) {
  LaunchReport Result{std::move(Call)};
  Result.markAssumed({Assumption::Unseen, {}, Reason});
  Result.Result.Reason = Reason;
  return Result;
}

std::string KernelInfo::shortName() const {
  constexpr size_t MaxLength = LongName;
  if (!Label.empty())
    return Label;
  if (DisplayName.size() <= MaxLength)
    return DisplayName;
  // With no source location, only template arguments tell instantiations apart.
  if (size_t Open = DisplayName.find(Name + "<");
      Where.File.empty() && Open != std::string::npos)
    return DisplayName.size() - Open <= MaxLength
               ? DisplayName.substr(Open)
               : Name +
                     DisplayName.substr(Open + Name.size(),
                                        std::max(MaxLength, Name.size() + 5) -
                                            Name.size() - 4) +
                     "...>";
  return Name + (StringRef(DisplayName).ends_with(">") ? "<...>" : "");
}

std::vector<std::string> KernelInfo::names() const {
  std::vector<std::string> All{Name};
  for (const std::string &Other : concat<const std::string>(
           Aliases, ArrayRef(DisplayName), ArrayRef(Label)))
    if (!Other.empty() && !is_contained(All, Other))
      All.push_back(Other);
  return All;
}

void Messages::merge(const Messages &Other) {
  for (auto Kind : {&Messages::Problems, &Messages::Warnings})
    for (const Note &Each : Other.*Kind)
      if (!is_contained(this->*Kind, Each))
        (this->*Kind).push_back(Each);
}

bool isIdleByGuess(const LaunchReport &Report) {
  return Report.Result.Bound == Boundedness::Unknown &&
         Report.Work.first(Assumption::Size) &&
         !Report.Work.first(Assumption::Unseen) && !Report.Result.LacksHardware;
}

std::string describeSizes(const Launch &Call) {
  constexpr size_t MaxShown = 8;
  SmallVector<std::string> Given, Assumed;
  // A library's members say less than the variables that they come from.
  bool ShowsVariables =
      !Call.Variables.empty() &&
      any_of(make_first_range(Call.Args),
             [](const std::string &Name) { return spokenName(Name) != Name; });
  for (const auto &[Name, Value] : ShowsVariables ? Call.Variables : Call.Args)
    if (std::holds_alternative<Integer>(Value) && !isLibrarysOwn(Name) &&
        !mapHolding(Call.Args, Name))
      ((ShowsVariables ? !Call.Assumed.empty() : Call.Assumed.contains(Name))
           ? Assumed
           : Given)
          .push_back(spokenName(Name) + " = " + toString(Value));
  if (Call.Grid == Dim3{})
    return "";
  if (Given.empty() && Assumed.empty())
    for (const auto &[Key, Text] :
         {std::pair{GridKey, "grid = " + toString(Call.Grid)},
          std::pair{BlockKey, "block = " + toString(Call.Block)}})
      (Call.Assumed.contains(Key) ? Assumed : Given).push_back(Text);

  auto List = [](ArrayRef<std::string> Items) {
    return join(Items.take_front(MaxShown), ", ") +
           (Items.size() > MaxShown ? ", ..." : "");
  };
  if (Assumed.empty())
    return List(Given);
  return List(Given) + (Given.empty() ? "" : "; ") + "assuming " +
         List(Assumed);
}

void appendProblems(Error Wrong, std::vector<Note> &Problems,
                    const Location &Fallback) {
  handleAllErrors(
      std::move(Wrong),
      [&](const InputError &E) {
        Problems.push_back(
            {E.Where.File.empty() ? Fallback : E.Where, E.Message});
      },
      [&](const ErrorInfoBase &E) {
        Problems.push_back({Fallback, E.message()});
      });
}

} // namespace roofline
