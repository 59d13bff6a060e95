#include "model/Roofs.h"

#include "model/Thresholds.h"
#include "specs/Ceilings.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cassert>

using namespace llvm;

namespace roofline {

double l1Load(const Geometry &Units, const Integer &Requests,
              const Integer &Sectors) {
  return greater(Requests * Units.WavefrontBytes, Sectors * Units.SectorBytes)
      .toDouble();
}

double l1Passes(const Geometry &Units, const Integer &Requests,
                const Integer &Sectors) {
  return l1Load(Units, Requests, Sectors) /
         static_cast<double>(Units.WavefrontBytes);
}

Integer joinedBytes(const Geometry &Units, const AccessCost &Access) {
  if (Access.Space != Storage::Global || !Access.IsWrite || !Access.Stride ||
      std::abs(*Access.Stride) > Units.LineBytes)
    return 0;
  return Access.excess() * Units.SectorBytes;
}

double extraLines(const Geometry &Units, const AccessCost &Access) {
  return std::max(0.0,
                  Access.Lines.toDouble() -
                      l1Passes(Units, Access.Requests, Access.Transactions));
}

double storeLines(const Geometry &Units, const AccessCost &Access) {
  return Access.Space == Storage::Global && Access.IsWrite && !Access.OnData &&
                 joinedBytes(Units, Access) == 0
             ? extraLines(Units, Access)
             : 0;
}

Demand::Demand(const Launch &Call, const Counts &Work, const Breakdown &Detail)
    : DramBytes(Work.DramBytes.toDouble()), L2Bytes(Detail.L2Bytes.toDouble()),
      SharedBytes(Detail.SharedWavefronts.total().toDouble() *
                  Detail.Units.WavefrontBytes),
      IssueSlots(Detail.OverheadInstructions.toDouble()),
      SpecialFunctions(Detail.SpecialFunctions.toDouble()),
      Fp64Conversions(Detail.Fp64Conversions.toDouble()),
      SerialAtomics(Detail.SerialAtomics.toDouble()),
      Size({Call.blocks().toDouble(),
            Call.warps(Detail.Units.WarpSize).toDouble(),
            Detail.Instructions.toDouble()}) {
  // One thread can keep an SM's copy engine and tensor cores busy.
  if (const Pipeline &Pipe = Detail.Load.Pipe;
      Pipe.LongestBlock > 0 || Pipe.BulkWriteBytes > 0)
    Size->Warps = std::max(Size->Warps, Size->Blocks * SchedulersPerSm);
  for (Precision P : AllPrecisions) {
    MachineFlops[P] = Work.MachineFlops[P].toDouble();
    Unfused[P] = Work.Unfused[P].toDouble();
    Fp16Accumulated[P] = Work.Fp16Accumulated[P].toDouble();
  }
  for (const AccessCost &Access : Detail.Accesses)
    if (Access.Space != Storage::Shared)
      L1Bytes += l1Load(Detail.Units, Access.Requests, Access.Transactions);
}

static bool isFaster(const Roof &A, const Roof &B) {
  return A.Seconds < B.Seconds;
}

static double secondsAt(double Amount, double Rate) {
  return Rate > 0 ? Amount / Rate : 0;
}

static Roof roofAt(Limiter Name, double Amount, const Ceiling &Rate) {
  return {Name, secondsAt(Amount, Rate.Value), Rate.IsEstimate};
}

/// Each precision has units of its own, so the slowest decides.
Roof Demand::computeRoof(const Gpu &On) const {
  Roof Slowest{Limiter::Compute};
  for (Precision P : AllPrecisions) {
    double Seconds =
        secondsAt(MachineFlops[P] + Unfused[P] - Fp16Accumulated[P],
                  On.Peak[P]) +
        secondsAt(Fp16Accumulated[P], On.fp16AccumulationPeak(P));
    if (Seconds > Slowest.Seconds)
      Slowest = {Limiter::Compute, Seconds, On.isUnverified(PrecisionNames[P])};
  }
  return Slowest;
}

/// A launch that leaves SMs or schedulers idle runs at the pace of the others.
/// DRAM is left out, as a few SMs can draw far more than their share of it.
double Demand::underfilledSeconds(ArrayRef<Roof> Filled, const Gpu &On) const {
  if (!Size)
    return 0;
  double Room =
      std::max(On.Sms / Size->Blocks, On.Sms * SchedulersPerSm / Size->Warps);
  if (Room < threshold::Underfilled)
    return 0;
  double Seconds = secondsAt(Size->WarpInstructions * Room,
                             Ceilings(On).WarpInstructions.Value);
  for (const Roof &Each : Filled)
    if (Each.Name != Limiter::Dram)
      Seconds = std::max(
          Seconds,
          Each.Seconds * Room /
              (Each.Name == Limiter::L2 ? threshold::L2SharesPerSm : 1));
  return Seconds;
}

std::vector<Roof> Demand::roofs(const Gpu &On, double LaunchSeconds) const {
  Ceilings Rates(On);
  std::vector<Roof> All;
  auto Add = [&](Limiter Name, double Amount, const Ceiling &Rate) {
    if (Rate.Value > 0)
      All.push_back(roofAt(Name, Amount, Rate));
  };
  Add(Limiter::Dram, DramBytes,
      {On.DramBytesPerSecond, On.isUnverified("dram-gb-per-s")});
  All.push_back(computeRoof(On));
  Add(Limiter::L2, L2Bytes, Rates.L2Bytes);
  Add(Limiter::L1, L1Bytes, Rates.L1Bytes);
  Add(Limiter::Shared, SharedBytes, Rates.SharedBytes);
  if (Rates.WarpInstructions.Value > 0)
    All.push_back(std::max(
        {roofAt(Limiter::Issue, IssueSlots, Rates.WarpInstructions),
         roofAt(Limiter::Issue, SpecialFunctions, Rates.SpecialFunctions),
         roofAt(Limiter::Issue, Fp64Conversions, Rates.Fp64Conversions)},
        isFaster));
  erase_if(All, [&](const Roof &R) { return is_contained(Uncounted, R.Name); });
  if (All.empty())
    return All;

  Roof Latency{Limiter::Latency,
               std::max(LaunchSeconds, underfilledSeconds(All, On)), true};
  // Atomics on one sector take as long however many SMs are at work.
  for (Roof &Each : All)
    if (Each.Name == Limiter::L2)
      Each = std::max(Each, roofAt(Limiter::L2, SerialAtomics, {On.ClockHz}),
                      isFaster);
  All.push_back(Latency);
  // A stable sort: of equal roofs, the one that was added first limits.
  for (auto Next = All.begin(); Next != All.end(); ++Next) {
    auto Slowest = std::max_element(Next, All.end(), isFaster);
    std::rotate(Next, Slowest, Slowest + 1);
  }
  return All;
}

std::vector<Roof> Demand::roofs(const Gpu &On) const {
  return roofs(On, Ceilings(On).LaunchSeconds.Value);
}

std::vector<Roof> Demand::workRoofs(const Gpu &On) const {
  return roofs(On, 0);
}

double Demand::workSeconds(const Gpu &On) const {
  assert(Uncounted.empty() && "a part that was not counted may be slower");
  return workRoofs(On).front().Seconds;
}

double Demand::minimumSeconds(const Gpu &On) const {
  Ceilings Rates(On);
  double Seconds = Rates.ShortestKernelSeconds.Value;
  for (const Roof &Each : workRoofs(On))
    Seconds = std::max(
        Seconds, Each.Seconds / (Each.Name == Limiter::Dram ? 1 : Rates.Boost));
  return Seconds;
}

const Roof &lowestWorkRoof(ArrayRef<Roof> Roofs, const Gpu &On) {
  bool IsLaunch = Roofs[0].Name == Limiter::Latency &&
                  Roofs[0].Seconds <= Ceilings(On).LaunchSeconds.Value;
  return Roofs[IsLaunch ? 1 : 0];
}

bool waitsForAtomics(const Roof &Lowest, const Breakdown &Detail,
                     const Gpu &On) {
  return Lowest.Name == Limiter::L2 &&
         secondsAt(Detail.SerialAtomics.toDouble(), On.ClockHz) >=
             Lowest.Seconds;
}

} // namespace roofline
