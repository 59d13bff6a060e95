#include "model/measured/PlaceByCounters.h"

#include "specs/Ceilings.h"

using namespace llvm;

namespace roofline {

using Maybe = std::optional<double>;

static Maybe quotient(Maybe Over, Maybe Under) {
  return Over && Under > 0 ? Maybe(*Over / *Under) : std::nullopt;
}

static std::optional<ByPrecision<double>>
flopsOf(const MeasuredLaunch &Launch) {
  const Measurement &M = Launch.Measured;
  bool IsCounted = M.Flops && M.FlopsGap.empty();
  if (!IsCounted && !Launch.hasCountsOfRun())
    return std::nullopt;
  ByPrecision<double> Flops{};
  for (Precision P : AllPrecisions)
    Flops[P] = IsCounted ? M.flops(P).value_or(0)
                         : Launch.Work.MachineFlops[P].toDouble();
  return Flops;
}

/// The precision that takes longest; if the GPU has no peaks, the commonest.
static Precision dominantOf(const ByPrecision<double> &Flops, const Gpu &On) {
  Precision Commonest = Fp32;
  for (Precision P : AllPrecisions)
    if (Flops[P] > Flops[Commonest])
      Commonest = P;
  Precision Slowest = Commonest;
  for (Precision P : AllPrecisions)
    if (On.Peak[P] > 0 &&
        Flops[P] * On.Peak[Slowest] > Flops[Slowest] * On.Peak[P])
      Slowest = P;
  return Slowest;
}

static void addLevels(Measurement &M, Maybe Flops, Maybe DramBytes,
                      const Gpu &On) {
  constexpr double SectorsInWavefront =
      double{ProfilerUnits.WavefrontBytes} / ProfilerUnits.SectorBytes;
  Ceilings Rates(On);
  M.Levels.clear();
  Maybe AtL1;
  if (M.GlobalSectors && M.SharedWavefronts)
    AtL1 = *M.GlobalSectors + SectorsInWavefront * *M.SharedWavefronts;
  for (auto [Name, Bytes, Transactions, Rate] :
       {std::tuple{Limiter::Dram, DramBytes,
                   quotient(M.DramBytes, ProfilerUnits.SectorBytes),
                   On.DramBytesPerSecond},
        {Limiter::L2, M.L2Bytes, M.L2Transactions, Rates.L2Bytes.Value},
        {Limiter::L1, M.L1Bytes, AtL1, Rates.L1Bytes.Value}}) {
    CountedLevel Level{Name, quotient(Flops, Bytes), Transactions,
                       quotient(M.instructions(), Transactions)};
    if (Level.InstructionIntensity && Rate > 0 &&
        Rates.WarpInstructions.Value > 0)
      Level.InstructionRoof = std::min(Rates.WarpInstructions.Value,
                                       *Level.InstructionIntensity * Rate /
                                           ProfilerUnits.SectorBytes);
    if (Bytes || Transactions)
      M.Levels.push_back(Level);
  }
}

static void compareWithStatic(const MeasuredLaunch &Launch, Measurement &M) {
  const Breakdown &Detail = *Launch.Detail;
  auto Compare = [&](StringRef Key, const Integer &Static, Maybe Counted) {
    if (Maybe Ratio = quotient(Static.toDouble(), Counted))
      M.StaticRatios[Key.str()] = Ratio;
  };
  for (Precision P : AllPrecisions)
    Compare(PrecisionNames[P], Launch.Work.MachineFlops[P], M.flops(P));
  Compare("dram_bytes", Launch.Work.DramBytes, M.DramBytes);
  Compare("l2_bytes", Detail.L2Bytes, M.L2Bytes);
  Compare("l1_bytes", Detail.L1Bytes, M.L1Bytes);
  Compare("shared_wavefronts", Detail.SharedWavefronts.total(),
          M.SharedWavefronts);
  Compare("warp_instructions", Detail.Instructions, M.WarpInstructions);
}

/// Counters do not tell which of the FLOPs are unfused or accumulate in fp16,
/// so the static counts give their shares.
static Demand demandOf(const Counters &Counted, const Counts &Work,
                       Precision Dominant, Maybe Flops, Maybe DramBytes) {
  Demand Asked;
  auto Ask = [&](Limiter Part, double &Amount, Maybe Figure, double Unit = 1) {
    if (Figure)
      Amount = *Figure * Unit;
    else
      Asked.Uncounted.push_back(Part);
  };
  Ask(Limiter::Dram, Asked.DramBytes, DramBytes);
  Ask(Limiter::Compute, Asked.MachineFlops[Dominant], Flops);
  if (const Integer &All = Work.MachineFlops[Dominant]; Flops && All != 0) {
    Asked.Unfused[Dominant] = *Flops * ratio(Work.Unfused[Dominant], All);
    Asked.Fp16Accumulated[Dominant] =
        *Flops * ratio(Work.Fp16Accumulated[Dominant], All);
  }
  if (Counted.L2Transactions)
    Ask(Limiter::L2, Asked.L2Bytes, Counted.L2Transactions,
        ProfilerUnits.SectorBytes);
  else
    Ask(Limiter::L2, Asked.L2Bytes, Counted.L2Bytes);
  Ask(Limiter::L1, Asked.L1Bytes, Counted.L1Bytes);
  Ask(Limiter::Shared, Asked.SharedBytes, Counted.SharedWavefronts,
      ProfilerUnits.WavefrontBytes);
  Ask(Limiter::Issue, Asked.IssueSlots,
      Counted.WarpInstructions ? Counted.WarpInstructions
                               : Counted.instructions());
  return Asked;
}

static std::string whyNoBound(const Measurement &M, bool HasFlops,
                              const Gpu &On) {
  if (!HasFlops)
    return M.FlopsGap.empty() ? "the profile has no FLOP counts" : M.FlopsGap;
  if (On.DramBytesPerSecond == 0)
    return "the GPU is not known";
  if (On.Peak[M.Dominant.value_or(Fp32)] == 0)
    return missingPrecision(M.Dominant.value_or(Fp32), On);
  return "the profile has no DRAM traffic";
}

std::vector<Roof> placeByCounters(MeasuredLaunch &Launch, const Gpu &On) {
  Measurement &M = Launch.Measured;
  Maybe Flops, Bytes = M.DramBytes, Seconds = M.seconds();
  if (Launch.hasCountsOfRun()) {
    compareWithStatic(Launch, M);
    Bytes = Bytes.value_or(Launch.Work.DramBytes.toDouble());
  }
  Precision Dominant = Fp32;
  if (std::optional<ByPrecision<double>> All = flopsOf(Launch)) {
    Dominant = dominantOf(*All, On);
    Flops = (*All)[Dominant];
  }
  if (Flops > 0)
    M.Dominant = Dominant;
  double Peak = peakFor(Launch.Work, Dominant, On);
  Maybe Computing = quotient(Flops, Peak),
        Moving = quotient(Bytes, On.DramBytesPerSecond);
  M.Intensity = quotient(Flops, Bytes);
  M.FlopsPerSecond = quotient(Flops, Seconds);
  M.DramBytesPerSecond = quotient(Bytes, Seconds);
  M.InstructionsPerSecond = quotient(M.instructions(), Seconds);
  M.ComputeShare = quotient(Computing, Seconds);
  M.MemoryShare = quotient(Moving, Seconds);
  addLevels(M, Flops, Bytes, On);

  Verdict Found{.Dominant = Dominant, .Intensity = M.Intensity};
  if (Computing && Moving && *Computing + *Moving > 0) {
    Found = placeOnRoofline(Dominant, *Flops, Peak, *Bytes, On);
    M.Bound = Found.Bound;
  } else {
    Found.Reason = whyNoBound(M, Flops.has_value(), On);
  }
  Demand Asked = demandOf(M, Launch.Work, Dominant,
                          Peak > 0 ? Flops : std::nullopt, Bytes);
  std::vector<Roof> Roofs = Asked.roofs(On);
  // With no source, the counters' verdict is the only one.
  if (!Launch.Detail) {
    if (!Roofs.empty())
      Found.MinimumSeconds = Asked.minimumSeconds(On);
    Launch.Result = std::move(Found);
    Launch.Roofs = Roofs;
  }
  return Roofs;
}

std::optional<Gpu> gpuOfProfile(ArrayRef<const MeasuredKernel *> Kernels) {
  Gpu Found;
  auto Raise = [](double &Highest, Maybe Figure) {
    Highest = std::max(Highest, Figure.value_or(0));
  };
  for (const MeasuredKernel *Kernel : Kernels)
    for (const MeasuredLaunch &Launch : Kernel->Launches) {
      if (!Launch.Measured.Ceilings)
        continue;
      const ProfiledCeilings &Given = *Launch.Measured.Ceilings;
      for (const auto &[Name, Peak] : Given.FlopsPerSecond)
        if (std::optional<Precision> P = precisionNamed(Name))
          Raise(Found.Peak[*P], Peak);
      Raise(Found.DramBytesPerSecond, Given.DramBytesPerSecond);
      Raise(Found.L2BytesPerSecond, Given.L2BytesPerSecond);
      Raise(Found.Sms, Given.Sms);
      Raise(Found.ClockHz, Given.ClockHz);
      Raise(Found.L2Bytes, Given.L2Bytes);
    }
  if (Found.DramBytesPerSecond == 0 || Found.Peak[Fp32] == 0)
    return std::nullopt;
  // Only NVIDIA's profiler gives ceilings.
  Found.Arch = "sm_";
  return Found;
}

} // namespace roofline
