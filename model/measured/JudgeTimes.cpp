#include "model/measured/JudgeTimes.h"

#include "model/Thresholds.h"
#include "model/measured/NextStep.h"
#include "model/measured/PlaceByCounters.h"
#include "specs/Ceilings.h"

#include <cassert>
#include <cmath>
#include <numeric>

using namespace llvm;

namespace roofline {

constexpr double Nano = 1e-9;

Measurement summarize(MutableArrayRef<double> Nanoseconds) {
  assert(!Nanoseconds.empty());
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

static void addStaticRates(MeasuredLaunch &Launch, const Gpu &On) {
  Measurement &M = Launch.Measured;
  double Seconds = *M.seconds();
  M.FlopsPerSecond = total(Launch.Work.MachineFlops).toDouble() / Seconds;
  M.DramBytesPerSecond = Launch.Work.DramBytes.toDouble() / Seconds;
  M.ComputeShare = Launch.Result.ComputeSeconds / Seconds;
  M.MemoryShare = *M.DramBytesPerSecond / On.DramBytesPerSecond;
}

/// Each rate is over the time of the launches that have it.
static void addUp(ArrayRef<MeasuredLaunch> Launches, Measurement &Into) {
  for (auto Rate :
       {&Measurement::FlopsPerSecond, &Measurement::DramBytesPerSecond,
        &Measurement::ComputeShare, &Measurement::MemoryShare,
        &Measurement::RoofShare}) {
    double Sum = 0, Seconds = 0;
    for (const MeasuredLaunch &Launch : Launches)
      if (const Measurement &M = Launch.Measured; M.*Rate) {
        double All = static_cast<double>(M.Calls) * *M.seconds();
        Sum += *(M.*Rate) * All;
        Seconds += All;
      }
    if (Seconds > 0)
      Into.*Rate = Sum / Seconds;
  }
  Into.CountedCalls = 0;
  Into.LostNs.reset();
  for (const MeasuredLaunch &Launch : Launches) {
    Into.CountedCalls += Launch.Measured.CountedCalls;
    if (Launch.Measured.LostNs)
      Into.LostNs = Into.LostNs.value_or(0) + *Launch.Measured.LostNs;
  }
}

static void setAgainst(const Roof &Lowest, const Gpu &On, Measurement &M) {
  double Floor = Ceilings(On).LaunchSeconds.Value, Seconds = *M.seconds();
  M.RoofName = Lowest.Name;
  M.RoofShare = Lowest.Seconds / Seconds;
  M.LostNs = static_cast<double>(M.Calls) *
             std::max(Seconds - Lowest.Seconds, 0.0) / Nano;
  if (M.RoofShare > threshold::AboveRoof)
    M.Position = RoofPosition::AboveRoof;
  else if (Lowest.Seconds < Floor &&
           Seconds <= threshold::LaunchBoundLaunches * Floor)
    M.Position = RoofPosition::LaunchBound;
  else
    M.Position = M.RoofShare >= threshold::AtRoof ? RoofPosition::AtRoof
                                                  : RoofPosition::BelowRoofs;
}

static std::string whyUnjudged(const MeasuredLaunch &Launch) {
  if (!Launch.Measured.TimeNs)
    return "the profile has no time for it";
  if (Launch.Measured.SizesUnknown && !Launch.Measured.hasWork())
    return "its sizes are not known; give them with --arg or in an 'assume' "
           "comment";
  return Launch.Result.Reason;
}

static void judge(MeasuredLaunch &Launch, ArrayRef<Finding> Findings,
                  const Gpu &On) {
  Measurement &M = Launch.Measured;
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
  setAgainst(lowestWorkRoof(Roofs, On), On, M);
  // The FLOPs that were not counted may put it at the compute roof.
  if (M.Position == RoofPosition::BelowRoofs && !M.FlopsGap.empty() &&
      !Launch.hasCountsOfRun()) {
    M.Position = RoofPosition::Unknown;
    M.LostNs.reset();
  }
  M.NextStep = nextStep(Launch, Findings, On);
}

void judgeTimes(MeasuredKernel &Kernel, const Gpu &On) {
  assert(!Kernel.Launches.empty());
  for (MeasuredLaunch &Launch : Kernel.Launches)
    judge(Launch, Kernel.Findings, On);
  addUp(Kernel.Launches, Kernel.Measured);
  auto Rank = [](const MeasuredLaunch &Launch) {
    return std::pair(Launch.Measured.RoofShare.has_value(),
                     Launch.Measured.TotalNs);
  };
  const Measurement &Longest =
      max_element(Kernel.Launches, [&](const auto &A, const auto &B) {
        return Rank(A) < Rank(B);
      })->Measured;
  Kernel.Measured.Position = Longest.Position;
  Kernel.Measured.NextStep = Longest.NextStep;
}

void rankByTimeLost(std::vector<MeasuredKernel> &Kernels) {
  sort(Kernels, [](const MeasuredKernel &A, const MeasuredKernel &B) {
    return std::tie(B.Measured.LostNs, B.Measured.TotalNs, A.Symbol) <
           std::tie(A.Measured.LostNs, A.Measured.TotalNs, B.Symbol);
  });
}

} // namespace roofline
