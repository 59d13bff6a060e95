#include "model/measured/Standing.h"

#include "model/Thresholds.h"
#include "model/measured/Placement.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "specs/Ceilings.h"
#include "support/Units.h"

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
  return {{},      static_cast<int64_t>(Nanoseconds.size()),
          At(0.5), At(0.1),
          At(0.9), std::reduce(Nanoseconds.begin(), Nanoseconds.end())};
}

/// The lowest roof, if launching cost nothing.
static const Roof &workRoof(ArrayRef<Roof> Roofs, const Gpu &On) {
  bool IsFloor = Roofs[0].Name == Limiter::Latency &&
                 Roofs[0].Seconds <= Ceilings(On).LaunchSeconds.Value;
  return Roofs[IsFloor ? 1 : 0];
}

static void addStaticRates(LaunchReport &Launch, const Gpu &On) {
  Measurement &M = *Launch.Measured;
  double Seconds = *M.seconds();
  M.FlopsPerSecond = total(Launch.Work.MachineFlops).toDouble() / Seconds;
  M.DramBytesPerSecond = Launch.Work.DramBytes.toDouble() / Seconds;
  M.ComputeShare = Launch.Result.ComputeSeconds / Seconds;
  M.MemoryShare = *M.DramBytesPerSecond / On.DramBytesPerSecond;
}

/// Each rate is over the time of the launches that have it.
static void addUp(ArrayRef<LaunchReport> Launches, Measurement &Into) {
  for (auto Rate :
       {&Measurement::FlopsPerSecond, &Measurement::DramBytesPerSecond,
        &Measurement::ComputeShare, &Measurement::MemoryShare,
        &Measurement::RoofShare}) {
    double Sum = 0, Seconds = 0;
    for (const LaunchReport &Launch : Launches)
      if (const Measurement &M = *Launch.Measured; M.*Rate) {
        double All = static_cast<double>(M.Calls) * *M.seconds();
        Sum += *(M.*Rate) * All;
        Seconds += All;
      }
    if (Seconds > 0)
      Into.*Rate = Sum / Seconds;
  }
  Into.CountedCalls = 0;
  Into.LostNs.reset();
  for (const LaunchReport &Launch : Launches) {
    Into.CountedCalls += Launch.Measured->CountedCalls;
    if (Launch.Measured->LostNs)
      Into.LostNs = Into.LostNs.value_or(0) + *Launch.Measured->LostNs;
  }
}

static std::string explainExcess(const LaunchReport &Launch, const Gpu &On) {
  const Counts &Work = Launch.Work;
  const Roof &Lowest = workRoof(Launch.Roofs, On);
  // An array that is updated in place takes its room once.
  Integer Footprint = 0;
  for (const ArrayTraffic &Array : Launch.Detail->Arrays)
    Footprint += greater(Array.Unique.Read, Array.Unique.Write);
  double Bytes = Footprint.toDouble();
  if (Lowest.Name == Limiter::Dram &&
      Bytes <= threshold::PartlyInL2 * On.L2Bytes)
    return formatv("its {0} of data {1} in the {2} of L2, so little comes from "
                   "DRAM; the roof is for a cold cache",
                   withUnit(Bytes, "B"),
                   Bytes <= On.L2Bytes ? "fit" : "partly fit",
                   withUnit(On.L2Bytes, "B"));
  if (worseOf(Work.Accuracies[FlopsMetric], Work.Accuracies[UniqueBytes]) !=
          Accuracy::Exact ||
      Work.first(Assumption::Cache))
    return "its counts rest on guesses, and it does less than they say";
  if (!isClassicRoof(Lowest.Name))
    return "its " + describeLimiter(Lowest.Name).str() +
           " roof is an estimate, and too low; 'roofline measure' finds the "
           "ceilings";
  return "it does less than the source says, or this GPU is faster than " +
         On.Name + "; 'roofline measure' finds the ceilings";
}

static std::string adviseBelowRoofs(const LaunchReport &Launch,
                                    ArrayRef<Finding> Findings) {
  for (const Finding &Found : Findings)
    if (Found.Rule != MemoryBoundRule && Found.Rule != UnexpectedBoundRule)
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

static std::string adviseFromSource(const LaunchReport &Launch,
                                    ArrayRef<Finding> Findings, const Gpu &On) {
  Standing Verdict = Launch.Measured->Verdict;
  if (Verdict == Standing::AboveRoof)
    return explainExcess(Launch, On);
  if (Verdict == Standing::BelowRoofs)
    return adviseBelowRoofs(Launch, Findings);
  bool HasMore = Verdict == Standing::AtRoof &&
                 Launch.Advised[0].Kind == AtLimitAdvice &&
                 Launch.Advised.size() > 1;
  return Launch.Advised[HasMore ? 1 : 0].Message;
}

static std::string adviseFromCounters(const Measurement &M, const Gpu &On) {
  constexpr std::array<StringRef, LimiterNames.size()> ToLift{
      "move fewer bytes: fuse it with a neighbour, or use a narrower type",
      "do less arithmetic, or use a narrower type or the tensor cores",
      "reuse data in shared memory, and coalesce the stores",
      "coalesce the accesses, and reuse data in registers",
      "remove bank conflicts, and reuse data in registers",
      "simplify the index arithmetic, and use vector accesses"};
  switch (M.Verdict) {
  case Standing::AboveRoof:
    return "this GPU is faster than " + On.Name +
           " is taken to be; check --gpu, or run 'roofline measure'";
  case Standing::LaunchBound:
    return "it is too small to fill the GPU; fuse or batch its launches";
  case Standing::AtRoof:
    return ToLift[static_cast<size_t>(*M.RoofName)].str();
  default:
    if (!M.Flops)
      return "the profile has no FLOP counts, so it may be at the compute "
             "roof; 'roofline profile' collects them";
    return M.FlopsGap.empty() ? "its source may tell why; give it with -p or "
                                "--source"
                              : M.FlopsGap;
  }
}

static void setAgainst(const Roof &Lowest, const Gpu &On, Measurement &M) {
  double Floor = Ceilings(On).LaunchSeconds.Value, Seconds = *M.seconds();
  M.RoofName = Lowest.Name;
  M.RoofShare = Lowest.Seconds / Seconds;
  M.LostNs = static_cast<double>(M.Calls) *
             std::max(Seconds - Lowest.Seconds, 0.0) / Nano;
  if (M.RoofShare > threshold::AboveRoof)
    M.Verdict = Standing::AboveRoof;
  else if (Lowest.Seconds < Floor &&
           Seconds <= threshold::LaunchBoundLaunches * Floor)
    M.Verdict = Standing::LaunchBound;
  else
    M.Verdict = M.RoofShare >= threshold::AtRoof ? Standing::AtRoof
                                                 : Standing::BelowRoofs;
}

static std::string whyUnjudged(const LaunchReport &Launch) {
  if (!Launch.Measured->TimeNs)
    return "the profile has no time for it";
  if (Launch.Measured->SizesUnknown && !Launch.Measured->hasWork())
    return "its sizes are not known; give them with --arg or in an 'assume' "
           "comment";
  return Launch.Result.Reason;
}

/// Where counters show another limit than the source does, they are right.
static bool sourceAgrees(const LaunchReport &Launch) {
  const Measurement &M = *Launch.Measured;
  if (!Launch.hasCountsOfRun() || !M.hasWork() ||
      M.Verdict == Standing::BelowRoofs)
    return Launch.hasCountsOfRun();
  auto Ratio = M.StaticRatios.find(nameOf(*M.RoofName).str() + "_bytes");
  return M.Verdict == Standing::AtRoof && M.RoofName == Launch.Roofs[0].Name &&
         (Ratio == M.StaticRatios.end() ||
          std::abs(*Ratio->second - 1) <= threshold::AgreesWithCounters);
}

static void judge(LaunchReport &Launch, ArrayRef<Finding> Findings,
                  const Gpu &On) {
  Measurement &M = *Launch.Measured;
  std::vector<Roof> Roofs;
  if (M.hasWork()) {
    Roofs = placeByCounters(Launch, On);
  } else if (M.TimeNs && Launch.hasCountsOfRun()) {
    Roofs = Launch.Roofs;
    addStaticRates(Launch, On);
  }
  if (M.hasWork() || !Roofs.empty())
    M.CountedCalls = M.Calls;
  if (Roofs.empty() || !M.TimeNs) {
    M.NextStep = whyUnjudged(Launch);
    return;
  }
  setAgainst(workRoof(Roofs, On), On, M);
  // What was not counted may be at its roof.
  if (M.Verdict == Standing::BelowRoofs && !M.FlopsGap.empty() &&
      !Launch.hasCountsOfRun()) {
    M.Verdict = Standing::Unknown;
    M.LostNs.reset();
  }
  M.NextStep = sourceAgrees(Launch) ? adviseFromSource(Launch, Findings, On)
                                    : adviseFromCounters(M, On);
}

void judgeTimes(KernelReport &Kernel, const Gpu &On) {
  for (LaunchReport &Launch : Kernel.Launches)
    judge(Launch, Kernel.Findings, On);
  addUp(Kernel.Launches, *Kernel.Measured);
  auto Rank = [](const LaunchReport &Launch) {
    return std::pair(Launch.Measured->RoofShare.has_value(),
                     Launch.Measured->TotalNs);
  };
  const Measurement &Longest =
      *max_element(Kernel.Launches, [&](const auto &A, const auto &B) {
         return Rank(A) < Rank(B);
       })->Measured;
  Kernel.Measured->Verdict = Longest.Verdict;
  Kernel.Measured->NextStep = Longest.NextStep;
}

void rankByTimeLost(std::vector<KernelReport> &Kernels) {
  sort(Kernels, [](const KernelReport &A, const KernelReport &B) {
    return std::tie(B.Measured->LostNs, B.Measured->TotalNs, A.Symbol) <
           std::tie(A.Measured->LostNs, A.Measured->TotalNs, B.Symbol);
  });
}

} // namespace roofline
