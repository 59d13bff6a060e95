#include "model/rules/Price.h"

#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/time/ExpectedTime.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

Price::Price(const RuleInput &In, const Workload &Fixed)
    : In(In), Before(In.Launch.Predicted->Seconds),
      After(Before * predict(Fixed, In.On).Seconds /
            predict(In.Launch.Detail->Load, In.On).Seconds) {}

bool Price::reaches(double Least) const {
  if (In.Launch.Work.first(Assumption::Data))
    Least = 1 + (Least - 1) * threshold::GainOnGuess;
  return speedUp() >= Least && Before - After >= threshold::NoticeableSeconds;
}

void Price::addTo(Finding &Found, bool WithOthers) const {
  std::string Kernel = describeKernel(In.Kernel, In.Launch);
  Found.SpeedUp = speedUp();
  Found.Message +=
      formatv("; {0}{1} would be about {2} times faster if fixed",
              WithOthers ? "with others like it, " : "",
              StringRef(Found.Message).starts_with(Kernel) ? "it" : Kernel,
              rounded(speedUp(), speedUp() < 1.1 ? 3 : 2));
  Found.Notes.push_back(aboutLaunch(
      In.Kernel, In.Launch,
      formatv("is expected to take {0} on {1}, and {2} if fixed",
              withUnit(Before, "s"), In.On.Name, withUnit(After, "s"))));
}

std::vector<Finding> reportIfWorth(const RuleInput &In, Finding Found,
                                   const Workload &Fixed, double Least) {
  Price Gain(In, Fixed);
  if (!Gain.reaches(Least))
    return {};
  Gain.addTo(Found);
  return {std::move(Found)};
}

const Workload *workloadOf(const RuleInput &In) {
  return In.Launch.Predicted && In.Launch.hasStaticRoofs()
             ? &In.Launch.Detail->Load
             : nullptr;
}

const Workload *workloadOfKnownLaunch(const RuleInput &In) {
  const std::set<std::string> &Guessed = In.Launch.Call.Assumed;
  return Guessed.contains(GridKey) || Guessed.contains(BlockKey)
             ? nullptr
             : workloadOf(In);
}

const Location &placeOfLaunch(const RuleInput &In) {
  const Location &Origin = In.Launch.Call.Origin;
  return Origin.File == In.Kernel.Where.File ? Origin : In.Kernel.Where;
}

void scaleWaits(Workload &Load, std::initializer_list<WaitPath::Wait> Kinds,
                double Factor) {
  for (WaitPath *Chain : {&Load.Typical, &Load.Longest})
    for (WaitPath::Wait Kind : Kinds)
      Chain->Waits[Kind] *= Factor;
}

Workload spreadOver(Workload Load, double Blocks) {
  for (WaitPath *Chain : {&Load.Typical, &Load.Longest})
    *Chain = *Chain * (Load.Blocks / Blocks);
  Load.Blocks = Blocks;
  return Load;
}

} // namespace roofline
