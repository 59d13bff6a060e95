#include "model/Standing.h"

#include "model/Units.h"
#include "model/rules/Describe.h"
#include "specs/Ceilings.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace roofline {

constexpr double Nano = 1e-9;

Measurement summarize(MutableArrayRef<double> Nanoseconds) {
  std::sort(Nanoseconds.begin(), Nanoseconds.end());
  auto At = [&](double Share) {
    double Place = Share * static_cast<double>(Nanoseconds.size() - 1);
    return std::lerp(Nanoseconds[static_cast<size_t>(Place)],
                     Nanoseconds[static_cast<size_t>(std::ceil(Place))],
                     Place - std::floor(Place));
  };
  return {static_cast<int64_t>(Nanoseconds.size()), At(0.5), At(0.1), At(0.9),
          std::reduce(Nanoseconds.begin(), Nanoseconds.end())};
}

/// The lowest roof, if launching cost nothing.
static const Roof &workRoof(const LaunchReport &Launch, const Gpu &On) {
  const Roof &Lowest = Launch.Roofs[0];
  bool IsFloor = Lowest.Name == Limiter::Latency &&
                 Lowest.Seconds <= Ceilings(On).LaunchSeconds.Value;
  return Launch.Roofs[IsFloor ? 1 : 0];
}

static void addRates(ArrayRef<const LaunchReport *> Launches, const Gpu &On,
                     Measurement &Into) {
  double Seconds = 0, Flops = 0, Bytes = 0, Compute = 0, Least = 0, Lost = 0;
  for (const LaunchReport *Launch : Launches) {
    auto Calls = static_cast<double>(Launch->Measured->Calls);
    // The GPU's clock is coarse enough to give a short kernel no time at all.
    double Each = std::max(Launch->Measured->TimeNs, 1.0) * Nano;
    Into.CountedCalls += Launch->Measured->Calls;
    Seconds += Calls * Each;
    Flops += Calls * total(Launch->Work.MachineFlops).toDouble();
    Bytes += Calls * Launch->Work.DramBytes.toDouble();
    Compute += Calls * Launch->Result.ComputeSeconds;
    Least += Calls * workRoof(*Launch, On).Seconds;
    Lost += Calls * std::max(Each - workRoof(*Launch, On).Seconds, 0.0);
  }
  Into.FlopsPerSecond = Flops / Seconds;
  Into.DramBytesPerSecond = Bytes / Seconds;
  Into.ComputeShare = Compute / Seconds;
  Into.MemoryShare = Bytes / Seconds / On.DramBytesPerSecond;
  Into.RoofShare = Least / Seconds;
  Into.LostNs = Lost / Nano;
}

static std::string explainExcess(const LaunchReport &Launch, const Gpu &On) {
  const Counts &Work = Launch.Work;
  const Roof &Lowest = workRoof(Launch, On);
  // An array that is updated in place takes its room once.
  Integer Footprint = 0;
  for (const ArrayTraffic &Array : Launch.Detail->Arrays)
    Footprint += greater(Array.Unique.Read, Array.Unique.Write);
  double Bytes = Footprint.toDouble();
  if (Lowest.Name == Limiter::Dram && Bytes <= 2 * On.L2Bytes)
    return formatv("its {0} of data {1} in the {2} of L2, so little comes from "
                   "DRAM; the roof is for a cold cache",
                   withUnit(Bytes, "B"),
                   Bytes <= On.L2Bytes ? "fit" : "partly fit",
                   withUnit(On.L2Bytes, "B"));
  if (std::max(Work.Accuracies[FlopsMetric], Work.Accuracies[UniqueBytes]) !=
          Accuracy::Exact ||
      Work.first(Assumption::Cache))
    return "its counts rest on guesses, and it does less than they say";
  if (Lowest.Name != Limiter::Dram && Lowest.Name != Limiter::Compute)
    return "its " + describeLimiter(Lowest.Name).str() +
           " roof is an estimate, and too low; 'roofline measure' finds the "
           "ceilings";
  return "it does less than the source says, or this GPU is faster than " +
         On.Name + "; 'roofline measure' finds the ceilings";
}

static std::string adviseBelowRoofs(const LaunchReport &Launch,
                                    ArrayRef<Finding> Findings) {
  for (const Finding &Found : Findings)
    if (!StringRef(Found.Rule).ends_with("memory-bound") &&
        !StringRef(Found.Rule).ends_with("unexpected-bound"))
      return Found.Where.str() + ": " + Found.Message;
  if (const Assumption *Guess = Launch.Work.first(Assumption::Data))
    return "it may do more than is counted: at line " +
           std::to_string(Guess->Where.Line) + ", " + Guess->Message;
  if (Launch.Roofs[0].Name == Limiter::Latency)
    return Launch.Advised[0].Message;
  return "no count explains the gap; look at occupancy, dependent "
         "instructions, "
         "barriers and scattered addresses";
}

static void judge(LaunchReport &Launch, ArrayRef<Finding> Findings,
                  const Gpu &On) {
  constexpr double WithinLaunches = 4, Rounding = 1.005;
  Measurement &Times = *Launch.Measured;
  addRates(&Launch, On, Times);
  Times.RoofName = workRoof(Launch, On).Name;
  double Floor = Ceilings(On).LaunchSeconds.Value;
  if (*Times.RoofShare > Rounding) {
    Times.Verdict = Standing::AboveRoof;
    Times.NextStep = explainExcess(Launch, On);
  } else if (workRoof(Launch, On).Seconds < Floor &&
             Times.TimeNs * Nano <= WithinLaunches * Floor) {
    Times.Verdict = Standing::LaunchBound;
    Times.NextStep = Launch.Advised[0].Message;
  } else if (*Times.RoofShare >= NearRoof) {
    Times.Verdict = Standing::AtRoof;
    Times.NextStep = Launch.Advised[0].Message;
    if (Launch.Advised[0].Kind == "at-limit" && Launch.Advised.size() > 1)
      Times.NextStep = Launch.Advised[1].Message;
  } else {
    Times.Verdict = Standing::BelowRoofs;
    Times.NextStep = adviseBelowRoofs(Launch, Findings);
  }
}

void judgeTimes(KernelReport &Kernel, const Gpu &On) {
  SmallVector<const LaunchReport *> Counted;
  for (LaunchReport &Launch : Kernel.Launches) {
    if (Launch.Roofs.empty()) {
      Launch.Measured->NextStep = Launch.Result.Reason;
      continue;
    }
    judge(Launch, Kernel.Findings, On);
    Counted.push_back(&Launch);
  }
  if (Counted.empty()) {
    Kernel.Measured->NextStep = Kernel.Launches[0].Result.Reason;
    return;
  }
  addRates(Counted, On, *Kernel.Measured);
  const LaunchReport *Longest = *max_element(Counted, [](auto *A, auto *B) {
    return A->Measured->TotalNs < B->Measured->TotalNs;
  });
  Kernel.Measured->Verdict = Longest->Measured->Verdict;
  Kernel.Measured->NextStep = Longest->Measured->NextStep;
}

void rankByTimeLost(std::vector<KernelReport> &Kernels) {
  sort(Kernels, [](const KernelReport &A, const KernelReport &B) {
    return std::tie(B.Measured->LostNs, B.Measured->TotalNs, A.Symbol) <
           std::tie(A.Measured->LostNs, A.Measured->TotalNs, B.Symbol);
  });
}

} // namespace roofline
