#include "model/Report.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

Roof LaunchReport::lowestRoof() const {
  if (!Roofs.empty())
    return Roofs.front();
  return {Result.MemorySeconds >= Result.ComputeSeconds ? Limiter::Dram
                                                        : Limiter::Compute,
          Result.leastSeconds()};
}

void LaunchReport::doubt(Assumption Guess) {
  Work.Assumptions.push_back(std::move(Guess));
  Work.Accuracies.fill(Accuracy::Assumed);
  if (Detail)
    Detail->SectorAccuracy = Detail->WavefrontAccuracy = Accuracy::Assumed;
}

LaunchReport uncountedLaunch(Launch Call, const std::string &Reason) {
  LaunchReport Result{std::move(Call)};
  Result.doubt({Assumption::Unseen, {}, Reason});
  Result.Result.Reason = Reason;
  return Result;
}

std::string KernelReport::shortName() const {
  constexpr size_t MaxLength = 48;
  if (DisplayName.size() <= MaxLength)
    return DisplayName;
  return Name + (StringRef(DisplayName).ends_with(">") ? "<...>" : "");
}

std::string describeSizes(const Launch &Call) {
  constexpr size_t MaxShown = 8;
  SmallVector<std::string> Given, Assumed;
  for (const auto &[Name, Value] : Call.Args)
    if (std::holds_alternative<Integer>(Value))
      (Call.Assumed.contains(Name) ? Assumed : Given)
          .push_back(Name + " = " + toString(Value));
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
