#include "model/measured/NextStep.h"

#include "model/Thresholds.h"
#include "model/rules/Describe.h"
#include "model/rules/Rules.h"
#include "support/Units.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"

#include <cassert>
#include <cmath>

using namespace llvm;

namespace roofline {

static std::string explainExcess(const MeasuredLaunch &Launch, const Gpu &On) {
  const Counts &Work = Launch.Work;
  const Roof &Lowest = lowestWorkRoof(Launch.Roofs, On);
  // An array that is updated in place takes its room once.
  Integer Footprint = 0;
  for (const ArrayTraffic &Array : Launch.Detail->Arrays)
    Footprint += greater(Array.Unique.Read, Array.Unique.Write);
  double Bytes = Footprint.toDouble();
  if (Lowest.Name == Limiter::Dram &&
      Bytes <= threshold::PartlyInL2 * On.cacheBytes())
    return formatv("its {0} of data {1} in the {2} of L2, so little comes from "
                   "DRAM; the roof is for a cold cache",
                   withUnit(Bytes, "B"),
                   Bytes <= On.cacheBytes() ? "fit" : "partly fit",
                   withUnit(On.cacheBytes(), "B"));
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

static std::string adviseBelowRoofs(const MeasuredLaunch &Launch,
                                    ArrayRef<Finding> Findings) {
  for (const Finding &Found : Findings)
    if (Found.Rule != MemoryBoundRule && Found.Rule != UnexpectedBoundRule)
      return Found.Where.str() + ": " + Found.Message;
  if (const Assumption *Guess = Launch.Work.first(Assumption::Data))
    return "it may do more than is counted: at line " +
           std::to_string(Guess->Where.Line) + ", " + Guess->Message;
  if (Launch.Roofs[0].Name == Limiter::Latency)
    return Launch.Advised[0].Message;
  if (const std::optional<Prediction> &Time = Launch.Predicted;
      Time && Launch.Measured.seconds() <= Time->Most)
    return "that is about as expected; the time goes to " +
           describeCauses(*Time);
  return "it is slower than expected, and no count explains the gap; "
         "'roofline profile' collects the counters";
}

/// With no source to go by, only the usual remedy can be named.
static StringRef usualRemedy(Limiter Lowest) {
  switch (Lowest) {
  case Limiter::Dram:
    return "move fewer bytes: fuse it with a neighbour, or use a narrower type";
  case Limiter::Compute:
    return "do less arithmetic, or use a narrower type or the tensor cores";
  case Limiter::L2:
    return "reuse data in shared memory, and coalesce the stores";
  case Limiter::L1:
    return "coalesce the accesses, and reuse data in registers";
  case Limiter::Shared:
    return "remove bank conflicts, and reuse data in registers";
  case Limiter::Issue:
    return "simplify the index arithmetic, and use vector accesses";
  case Limiter::Latency:
    return "it is too small to fill the GPU; fuse or batch its launches";
  }
  llvm_unreachable("unknown limiter");
}

static std::string adviseFromSource(const MeasuredLaunch &Launch,
                                    ArrayRef<Finding> Findings, const Gpu &On) {
  RoofPosition Position = Launch.Measured.Position;
  if (Position == RoofPosition::AboveRoof)
    return explainExcess(Launch, On);
  if (Position == RoofPosition::BelowRoofs)
    return adviseBelowRoofs(Launch, Findings);
  // The run has shown that it is at its roof, whatever was expected.
  StringRef Kind = Launch.Advised[0].Kind;
  bool HasMore = Position == RoofPosition::AtRoof &&
                 (Kind == AtLimitAdvice || Kind == BelowRoofAdvice) &&
                 Launch.Advised.size() > 1;
  if (!HasMore && Kind == BelowRoofAdvice)
    return usualRemedy(*Launch.Measured.RoofName).str();
  return Launch.Advised[HasMore ? 1 : 0].Message;
}

static std::string adviseFromCounters(const Measurement &M, const Gpu &On) {
  switch (M.Position) {
  case RoofPosition::AboveRoof:
    return "this GPU is faster than " + On.Name +
           " is taken to be; check --gpu, or run 'roofline measure'";
  case RoofPosition::LaunchBound:
    return usualRemedy(Limiter::Latency).str();
  case RoofPosition::AtRoof:
    return usualRemedy(*M.RoofName).str();
  default:
    if (!M.Flops)
      return "the profile has no FLOP counts, so it may be at the compute "
             "roof; 'roofline profile' collects them";
    return M.FlopsGap.empty() ? "its source may tell why; give it with -p or "
                                "--source"
                              : M.FlopsGap;
  }
}

/// Where counters show another limit than the source does, they are right.
static bool sourceAgrees(const MeasuredLaunch &Launch) {
  const Measurement &M = Launch.Measured;
  if (!Launch.hasCountsOfRun() || !M.hasWork() ||
      M.Position == RoofPosition::BelowRoofs)
    return Launch.hasCountsOfRun();
  auto Ratio = M.StaticRatios.find(nameOf(*M.RoofName).str() + "_bytes");
  return M.Position == RoofPosition::AtRoof &&
         M.RoofName == Launch.Roofs[0].Name &&
         (Ratio == M.StaticRatios.end() ||
          std::abs(*Ratio->second - 1) <= threshold::AgreesWithCounters);
}

std::string nextStep(const MeasuredLaunch &Launch, ArrayRef<Finding> Findings,
                     const Gpu &On) {
  assert(Launch.Measured.RoofName && "the launch has not met its roof");
  return sourceAgrees(Launch) ? adviseFromSource(Launch, Findings, On)
                              : adviseFromCounters(Launch.Measured, On);
}

} // namespace roofline
