#include "model/gate/Baseline.h"

#include "model/report/Labels.h"
#include "model/rules/Rules.h"

using namespace llvm;

namespace roofline {

Figures figuresOf(const LaunchReport &Launch) {
  Figures Values{{DramFigure, {}},
                 {L2Figure, {}},
                 {L1Figure, {}},
                 {SharedFigure, {}},
                 {TimeFigure, {}}};
  for (Precision P : AllPrecisions)
    if (Launch.Work.MachineFlops[P] != 0)
      Values[PrecisionNames[P].str()] = Launch.Work.MachineFlops[P].toDouble();
  if (Launch.Detail && Launch.Work.first(Assumption::Unseen))
    Values[VisibleFigure] = Launch.Work.DramBytes.toDouble();
  if (!Launch.Detail || Launch.Work.first(Assumption::Unseen))
    return Values;
  const Breakdown &Detail = *Launch.Detail;
  Values[DramFigure] = Launch.Work.DramBytes.toDouble();
  Values[L2Figure] = Detail.L2Bytes.toDouble();
  Values[L1Figure] = Detail.L1Bytes.toDouble();
  Values[SharedFigure] =
      Detail.SharedWavefronts.total().toDouble() * Detail.Units.WavefrontBytes;
  std::set<StringRef> Flags;
  for (const Assumption &Each : Launch.Work.Assumptions)
    if (Each.Why == Assumption::Data && Each.namesMissingInput())
      Flags.insert(Each.Remedy);
  if (!Flags.empty())
    Values[OpenFlagsFigure] = static_cast<double>(Flags.size());
  if (int64_t Guesses =
          count_if(Launch.Work.Assumptions, [](const Assumption &Each) {
            return Each.Why == Assumption::Data ||
                   Each.Why == Assumption::Address;
          }))
    Values[DataGuessesFigure] = static_cast<double>(Guesses);
  if (Launch.Sampled)
    Values[SampleErrorFigure] = std::ceil(1000 * Launch.Sampled->Error) / 1000;
  if (!Launch.Roofs.empty())
    Values[TimeFigure] = Launch.lowestRoof().Seconds;
  if (Launch.Predicted && Launch.Resident && !Launch.Roofs.empty()) {
    const Occupancy &Held = *Launch.Resident;
    Values[ExpectedFigure] = Launch.Predicted->Seconds;
    Values[WarpsFigure] = static_cast<double>(Held.WarpsPerSm);
    Values[SpillFigure] = static_cast<double>(Held.SpillBytes);
    Values[Held.IsEstimate ? EstimatedRegistersFigure : RegistersFigure] =
        static_cast<double>(Held.Registers);
  }
  return Values;
}

std::string keyOf(const Finding &Found) {
  // Messages quote the array or the literal first, and the kernel after it.
  std::string Message = " " + Found.Message;
  auto [Before, Quoted] = StringRef(Message).split(" '");
  return Before.ends_with("kernel") || Quoted.empty()
             ? Found.Rule
             : Found.Rule + " " + Quoted.split('\'').first.str();
}

bool canBeAccepted(StringRef Rule) {
  return !is_contained({UnexpectedBoundRule, OverBudgetRule, InvalidLaunchRule},
                       Rule);
}

BaselineKernel recordOf(const KernelReport &Kernel,
                        const std::string &GpuName) {
  BaselineKernel Record{Kernel.DisplayName, Kernel.Where.File, GpuName,
                        Kernel.Captures.empty() ? parametersIn(Kernel.Symbol)
                                                : Kernel.Captures};
  for (const Finding &Found : Kernel.Findings)
    if (canBeAccepted(Found.Rule))
      Record.Findings.insert(keyOf(Found));
  Record.Launches.reserve(Kernel.Launches.size());
  for (const LaunchReport &Launch : Kernel.Launches) {
    if (!Launch.Call.Refusal.empty())
      continue;
    Record.Launches.push_back({Launch.Call, figuresOf(Launch)});
    Record.Launches.back().Call.Origin = {Launch.Call.Origin.File};
  }
  return Record;
}

} // namespace roofline
