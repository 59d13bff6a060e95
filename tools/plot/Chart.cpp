#include "tools/plot/Chart.h"

#include "model/Levels.h"
#include "model/rules/Describe.h"
#include "specs/Ceilings.h"
#include "support/Rank.h"
#include "support/Units.h"
#include "tools/analyze/TextView.h"
#include "tools/report/TimesView.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

StringRef levelName(Limiter Level) {
  return Level == Limiter::Dram ? "DRAM" : Level == Limiter::L2 ? "L2" : "L1";
}

namespace {

using Maybe = std::optional<double>;

constexpr StringRef NoTraffic = "no traffic at these levels";

/// Past these, a figure is a mistake and would overflow the axes.
bool isDrawable(Maybe Figure) { return Figure > 1e-30 && Figure < 1e30; }

class ChartBuilder {
public:
  ChartBuilder(const Gpu &On, const ChartOptions &Options, ChartMode Mode)
      : On(On), Options(Options), IsFlop(Mode == ChartMode::Flop),
        Levels(Options.Levels) {
    if (Levels.empty() && IsFlop && !Options.IsHierarchical)
      Levels = {Limiter::Dram};
    else if (Levels.empty())
      Levels = {Limiter::Dram, Limiter::L2, Limiter::L1};
  }

  Chart build(const GpuKernels<AnyKernel> &R) {
    Result.Title = Options.Title;
    if (Result.Title.empty())
      Result.Title = (IsFlop ? "FLOP roofline" : "Instruction roofline") +
                     (R.GpuName.empty() ? "" : " on " + R.GpuName);
    Result.XLabel = IsFlop ? "Arithmetic intensity (FLOP per byte)"
                           : "Instruction intensity (warp instructions per "
                             "32-byte transaction)";
    Result.YLabel = IsFlop ? "FLOP/s" : "Warp instructions per second";
    if (R.Predicted)
      ProgramSeconds = R.Predicted->deviceSeconds();
    for (auto [Index, Either] : enumerate(R.Kernels))
      std::visit(
          [&, Place = Index](const auto &Kernel) {
            for (const auto &Launch : Kernel.Launches)
              addLaunch(Kernel, Place, Launch);
          },
          Either);
    rankBy(Result.Launches, &Chart::Series::Share);
    for (auto [Index, Each] : enumerate(Result.Launches))
      Each.Number = Index + 1;
    erase_if(Result.Launches,
             [](const Chart::Series &Each) { return Each.Points.empty(); });
    if (R.Predicted)
      keepLargestLaunches(R);
    addCeilings();
    for (auto *Lines : {&Result.Flats, &Result.Diagonals})
      erase_if(*Lines, [](const Chart::Ceiling &Line) {
        return !isDrawable(Line.Value);
      });
    return std::move(Result);
  }

private:
  std::string rate(double PerSecond) const {
    return withUnit(PerSecond, IsFlop ? "FLOP/s" : "IPS");
  }

  void addPoint(Limiter Level, Maybe X, Maybe Y, bool IsMeasured,
                Chart::Series &Into) const {
    if (!is_contained(Levels, Level) || !isDrawable(X) || !isDrawable(Y))
      return;
    Into.Points.push_back(
        {Level, *X, *Y, IsMeasured,
         Into.Name + "\n" + rate(*Y) +
             (IsFlop ? " " + PrecisionNames[Into.Of].str() : "") +
             (IsMeasured ? ", measured\n" : ", expected from its source\n") +
             rounded(*X, 3) +
             (IsFlop ? " FLOP/byte at " : " instructions per transaction at ") +
             levelName(Level).str()});
  }

  /// With \p Seconds, the static counts also give points at that time.
  void addStatic(const LaunchReport &Launch, Maybe Seconds,
                 Chart::Series &Into) const {
    const Counts &Work = Launch.Work;
    double Flops = Work.MachineFlops[Launch.Result.Dominant].toDouble(),
           Amount = IsFlop ? Flops : Launch.Detail->Instructions.toDouble();
    // Writes that are still in L2 at the end can put a launch ahead of its
    // roof.
    Into.RangeY =
        Amount / std::max(Launch.lowestRoof().Seconds,
                          Launch.Predicted ? Launch.Predicted->Seconds : 0);
    // The static issue roof leaves out arithmetic, which this height includes.
    if (double Issue = Ceilings(On).WarpInstructions.Value;
        !IsFlop && Issue > 0)
      Into.RangeY = std::min(Into.RangeY, Issue);
    for (const Level &Each : levelsOf(Launch)) {
      Maybe X = IsFlop ? Each.Intensity : Each.InstructionIntensity;
      if (Seconds)
        addPoint(Each.Name, X, Amount / *Seconds, true, Into);
      addPoint(Each.Name, X, Into.RangeY, false, Into);
    }
    if (!IsFlop || Levels != std::vector{Limiter::Dram} ||
        !(Launch.Result.Intensity > 0))
      return;
    // From no reuse at all to each byte moved once, and over plausible data.
    SmallVector<double> Ends{*Launch.Result.Intensity};
    for (Metric Bytes : {RequestedBytes, UniqueBytes})
      Ends.push_back(Flops / Work.Bytes[Bytes].total().toDouble());
    if (const auto &Data = Launch.Plausible) {
      double Share = Flops / total(Work.MachineFlops).toDouble();
      Ends.push_back(Share * ratio(Data->LeastFlops, Data->LeastDramBytes));
      Ends.push_back(Share * ratio(Data->MostFlops, Data->MostDramBytes));
    }
    erase_if(Ends, [](double End) { return !isDrawable(End); });
    if (!Ends.empty() && isDrawable(Into.RangeY))
      Into.Range = {*min_element(Ends), *max_element(Ends)};
  }

  StringRef whyUnplotted(const LaunchReport &Launch) const {
    if (!Launch.hasStaticRoofs())
      return "no counts";
    return IsFlop && total(Launch.Work.MachineFlops) == 0 ? "no FLOPs"
                                                          : NoTraffic;
  }

  StringRef whyUnplotted(const MeasuredLaunch &Launch) const {
    const Measurement &M = Launch.Measured;
    if (!M.TimeNs)
      return "no time";
    if (!M.hasWork())
      return M.SizesUnknown
                 ? "sizes not known"
                 : whyUnplotted(static_cast<const LaunchReport &>(Launch));
    if (!Launch.hasStaticRoofs() && !IsFlop && !M.instructions())
      return "instructions not counted";
    if (!Launch.hasStaticRoofs() && IsFlop && (!M.Flops || !M.FlopsGap.empty()))
      return "FLOPs not counted";
    return IsFlop && !M.Dominant && total(Launch.Work.MachineFlops) == 0
               ? "no FLOPs"
               : NoTraffic;
  }

  void addLaunch(const KernelReport &Kernel, size_t Index,
                 const LaunchReport &Launch) {
    Chart::Series Next{.Name = launchLabel(Kernel, Launch),
                       .Of = Launch.Result.Dominant,
                       .Kernel = Index};
    if (Launch.hasStaticRoofs())
      addStatic(Launch, std::nullopt, Next);
    if (Launch.Calls && Launch.Predicted && ProgramSeconds > 0) {
      Next.Share = Launch.totalSeconds() / ProgramSeconds;
      for (Chart::Point &Each : Next.Points)
        Each.Details +=
            "\n" + rounded(100 * *Next.Share) + "% of the program's time";
    }
    addSeries(std::move(Next), Kernel, Launch);
  }

  void addLaunch(const MeasuredKernel &Kernel, size_t Index,
                 const MeasuredLaunch &Launch) {
    const Measurement &M = Launch.Measured;
    Chart::Series Next{.Name = Kernel.shortName(),
                       .Of = M.Dominant.value_or(Launch.Result.Dominant),
                       .Kernel = Index};
    if (Kernel.Launches.size() > 1 || (M.Id && Next.Name.ends_with("...>")))
      Next.Name +=
          " (" +
          (M.Id ? "ID " + std::to_string(*M.Id) : describeCalls(Launch)) + ")";
    for (const CountedLevel &Each : M.Levels)
      addPoint(Each.Name, IsFlop ? Each.Intensity : Each.InstructionIntensity,
               IsFlop ? M.FlopsPerSecond : M.InstructionsPerSecond, true, Next);
    if (Launch.hasCountsOfRun())
      addStatic(Launch, Next.Points.empty() ? M.seconds() : std::nullopt, Next);
    for (Chart::Point &Each : Next.Points)
      if (Each.IsMeasured)
        Each.Details += "\n" + describeShare(Launch);
    addSeries(std::move(Next), Kernel, Launch);
  }

  /// A series with no points is listed as not shown.
  void addSeries(Chart::Series Next, const KernelInfo &Kernel,
                 const auto &Launch) {
    if (Next.Points.empty()) {
      std::vector<std::string> &Names =
          Result.Unplotted[whyUnplotted(Launch).str()];
      if (Names.empty() || Names.back() != Kernel.shortName())
        Names.push_back(Kernel.shortName());
    }
    for (Chart::Point &Each : Next.Points)
      if (!Each.IsMeasured)
        Each.Details +=
            "\nlimited by " + nameOf(Launch.lowestRoof().Name).str() +
            (Launch.Predicted
                 ? "\nthe time goes to " + describeCauses(*Launch.Predicted)
                 : "");
    if (!Next.Points.empty() &&
        peakFor(Launch.Work, Next.Of, On) > On.Peak[Next.Of])
      AccumulateInFp16.insert(Next.Of);
    Result.Launches.push_back(std::move(Next));
  }

  /// A kernel whose size grows with each step would hide all the others.
  void keepLargestLaunches(const GpuKernels<AnyKernel> &R) {
    constexpr size_t MostOfAKernel = 4;
    std::vector<size_t> Seen(R.Kernels.size());
    erase_if(Result.Launches, [&](const Chart::Series &Each) {
      if (Seen[Each.Kernel]++ == MostOfAKernel)
        Result
            .Unplotted["launches past the " + utostr(MostOfAKernel) +
                       " with the most time"]
            .push_back(infoOf(R.Kernels[Each.Kernel]).shortName());
      return Seen[Each.Kernel] > MostOfAKernel;
    });
  }

  void addFlats() {
    std::set<Precision> Wanted(Options.Precisions.begin(),
                               Options.Precisions.end());
    if (Wanted.empty()) {
      Wanted = {Fp32};
      for (const Chart::Series &Each : Result.Launches)
        Wanted.insert(Each.Of);
    }
    for (Precision P : Wanted) {
      auto Same = find_if(Result.Flats,
                          [&](auto &Flat) { return Flat.Value == On.Peak[P]; });
      if (Same != Result.Flats.end())
        Same->Label += ", " + PrecisionNames[P].str();
      else if (On.Peak[P] > 0)
        Result.Flats.push_back({PrecisionNames[P].str(), On.Peak[P],
                                On.isUnverified(PrecisionNames[P]),
                                Limiter::Compute, P});
      if (AccumulateInFp16.contains(P))
        Result.Flats.push_back(
            {fp16AccumulationKey(P), On.fp16AccumulationPeak(P),
             On.isUnverified(fp16AccumulationKey(P)), Limiter::Compute, P});
    }
  }

  void addCeilings() {
    Ceilings Rates(On);
    if (IsFlop)
      addFlats();
    else if (Rates.WarpInstructions.Value > 0)
      Result.Flats.push_back({"issue", Rates.WarpInstructions.Value,
                              Rates.WarpInstructions.IsEstimate,
                              Limiter::Issue});
    for (Chart::Ceiling &Flat : Result.Flats)
      Flat.Label += " " + rate(Flat.Value);
    for (auto [Level, Rate] :
         {std::pair{Limiter::Dram, Ceiling{On.DramBytesPerSecond, false}},
          {Limiter::L2, Rates.L2Bytes},
          {Limiter::L1, Rates.L1Bytes}}) {
      double Value = Rate.Value / (IsFlop ? 1 : ProfilerUnits.SectorBytes);
      if (Value > 0 && (!IsFlop || is_contained(Levels, Level)))
        Result.Diagonals.push_back(
            {levelName(Level).str() + " " +
                 withUnit(Value, IsFlop ? "B/s" : "TXN/s"),
             Value, Rate.IsEstimate, Level});
    }
  }

  const Gpu &On;
  const ChartOptions &Options;
  bool IsFlop;
  double ProgramSeconds = 0;
  std::vector<Limiter> Levels;
  /// The precisions whose points may lie above their plain peak.
  std::set<Precision> AccumulateInFp16;
  Chart Result;
};

} // namespace

Chart buildChart(const GpuKernels<AnyKernel> &OnGpu, const Gpu &On,
                 const ChartOptions &Options) {
  Chart First =
      ChartBuilder(On, Options, Options.Mode.value_or(ChartMode::Flop))
          .build(OnGpu);
  if (Options.Mode || !First.Launches.empty() || !Options.Precisions.empty())
    return First;
  Chart Second = ChartBuilder(On, Options, ChartMode::Instruction).build(OnGpu);
  return Second.Launches.empty() ? First : Second;
}

} // namespace roofline
