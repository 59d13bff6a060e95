#include "tools/report/TimesView.h"

#include "support/Units.h"
#include "tools/report/CountersView.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

static std::string duration(std::optional<double> Nanoseconds) {
  return Nanoseconds ? withUnit(*Nanoseconds * 1e-9, "s") : "-";
}

static std::string rate(std::optional<double> PerSecond, StringRef Unit) {
  return PerSecond ? withUnit(*PerSecond, Unit) : "-";
}

static std::string percent(std::optional<double> Share) {
  constexpr double Least = 0.001;
  if (!Share)
    return "-";
  return *Share > 0 && *Share < Least ? "<0.1%" : rounded(100 * *Share) + "%";
}

static std::string describe(RoofPosition Position) {
  constexpr StringRef Phrases[] = {"no counts", "at the roof", "above the roof",
                                   "below both roofs", "launch-bound"};
  return Phrases[static_cast<size_t>(Position)].str();
}

static bool isGuessed(const MeasuredLaunch &Launch) {
  return Launch.hasCountsOfRun() &&
         !(Launch.Measured.Flops && Launch.Measured.DramBytes) &&
         worseOf(Launch.Work.Accuracies[FlopsMetric],
                 Launch.Work.Accuracies[UniqueBytes]) == Accuracy::Assumed;
}

static std::optional<double> expectedNs(const MeasuredLaunch &Launch) {
  return Launch.hasCountsOfRun() && Launch.Predicted
             ? std::optional(Launch.Predicted->Seconds * 1e9)
             : std::nullopt;
}

/// Over its calls, as the measured time beside it is: their mean or median.
static std::optional<double> expectedNs(const MeasuredKernel &Kernel) {
  std::map<double, double> CallsByTime;
  double Calls = 0, Sum = 0;
  for (const MeasuredLaunch &Launch : Kernel.Launches) {
    std::optional<double> Time = expectedNs(Launch);
    if (!Time)
      return std::nullopt;
    auto Own = static_cast<double>(Launch.Measured.Calls);
    CallsByTime[*Time] += Own;
    Calls += Own;
    Sum += Own * *Time;
  }
  double Passed = 0;
  for (auto [Time, Own] : CallsByTime)
    if (Passed += Own; 2 * Passed >= Calls)
      return Kernel.Measured.TimeIsMean ? Sum / Calls : Time;
  return std::nullopt;
}

Row timesOf(const MeasuredKernel &Kernel) {
  const Measurement &M = Kernel.Measured;
  return {Kernel.shortName(),
          itostr(M.Calls),
          duration(M.TotalNs),
          duration(M.TimeNs),
          duration(expectedNs(Kernel)),
          M.Calls > 1 && M.LowNs && M.HighNs && M.TimeNs > 0
              ? percent((*M.HighNs - *M.LowNs) / *M.TimeNs)
              : "-",
          rate(M.FlopsPerSecond, "FLOP/s"),
          rate(M.DramBytesPerSecond, "B/s"),
          percent(M.ComputeShare),
          percent(M.MemoryShare),
          percent(M.RoofShare),
          duration(M.LostNs),
          (M.Position == RoofPosition::Unknown && M.CountedCalls != 0
               ? "-"
               : describe(M.Position)) +
              (any_of(Kernel.Launches, isGuessed) ? " (assumed)" : "")};
}

std::string describeCalls(const MeasuredLaunch &Launch) {
  const Measurement &M = Launch.Measured;
  std::string Sizes = describeSizes(Launch.Call);
  if (M.Id)
    return "ID " + itostr(*M.Id) + (Sizes.empty() ? "" : ", " + Sizes);
  return Sizes.empty() ? "all sizes" : Sizes;
}

std::string describeShare(const MeasuredLaunch &Launch) {
  const Measurement &M = Launch.Measured;
  if (!M.RoofName)
    return M.NextStep;
  if (M.Position == RoofPosition::LaunchBound)
    return describe(M.Position);
  return (M.Bound ? nameOf(*M.Bound).str() + "-bound; " : "") +
         percent(M.RoofShare) + " of the " + nameOf(*M.RoofName).str() +
         " roof" +
         (M.Position == RoofPosition::AboveRoof ? ": " + M.NextStep : "");
}

static void printCounters(const MeasuredLaunch &Launch, raw_ostream &Out) {
  std::vector<Row> Rows = counterRows(Launch);
  for (Row &Each : Rows)
    Each[0].insert(0, "    ");
  printTable(Rows, "l" + std::string(Rows[0].size() - 1, 'r'), Out);
  if (const Measurement &M = Launch.Measured;
      !M.FlopsGap.empty() && M.FlopsGap != M.NextStep)
    Out << "    " << M.FlopsGap << '\n';
}

static void printLaunches(const MeasuredKernel &Kernel, raw_ostream &Out) {
  constexpr size_t MostShown = 4;
  const Measurement &Whole = Kernel.Measured;
  Out << '\n'
      << printable(Kernel.shortName())
      << (Kernel.Where.File.empty() ? "" : " at " + Kernel.Where.str()) << '\n';
  std::vector<Row> Rows;
  for (const MeasuredLaunch &Launch :
       ArrayRef(Kernel.Launches).take_front(MostShown)) {
    Rows.push_back({"  " + describeCalls(Launch),
                    itostr(Launch.Measured.Calls) + " x " +
                        duration(Launch.Measured.TimeNs) +
                        (Kernel.Launches.size() > 1 && expectedNs(Launch)
                             ? ", expected " + duration(expectedNs(Launch))
                             : ""),
                    describeShare(Launch)});
    if (Launch.Measured.hasWork()) {
      printTable(std::exchange(Rows, {}), "lrl", Out);
      printCounters(Launch, Out);
    }
  }
  printTable(Rows, "lrl", Out);
  if (Kernel.Launches.size() > MostShown)
    Out << "  and " << Kernel.Launches.size() - MostShown << " more launches\n";
  if (Whole.CountedCalls != 0 && Whole.CountedCalls < Whole.Calls)
    Out << "  the rates are of the " << Whole.CountedCalls
        << " calls that were counted\n";
  if (Whole.RoofShare && Whole.Position != RoofPosition::AboveRoof)
    Out << "  next: " << Whole.NextStep << '\n';
}

Row timesHeader(const MeasuredKernel &Kernel) {
  return {"kernel",     "calls",
          "total",      Kernel.Measured.TimeIsMean ? "mean" : "median",
          "expected",   "spread",
          "throughput", "bandwidth",
          "compute",    "memory",
          "roof",       "lost",
          "verdict"};
}

static void printGpu(const GpuKernels<MeasuredKernel> &R, raw_ostream &Out) {
  std::vector<Row> Rows{timesHeader(R.Kernels[0])};
  append_range(Rows, map_range(R.Kernels, timesOf));
  Out << "GPU: " << (R.GpuName.empty() ? "not known" : printable(R.GpuName))
      << (R.GpuChoice.starts_with("with") ? ", " + R.GpuChoice : "") << "\n\n";
  printTable(Rows, "lrrrrrrrrrrrl", Out);

  std::map<StringRef, SmallVector<std::string>> Uncounted;
  for (const MeasuredKernel &Kernel : R.Kernels) {
    if (Kernel.Where.File.empty() && Kernel.Measured.CountedCalls == 0)
      Uncounted[Kernel.Measured.NextStep].push_back(Kernel.shortName());
    else
      printLaunches(Kernel, Out);
  }
  for (const auto &[Reason, Names] : Uncounted)
    Out << '\n'
        << printable(Names[0]) << " has no counts: " << Reason
        << (Names.size() > 1
                ? " (likewise " + utostr(Names.size() - 1) + " more)"
                : "")
        << '\n';
}

void printTimes(const MeasuredReport &R, raw_ostream &Out) {
  if (R.first().Kernels.empty())
    Out << "No launches were recorded.\n";
  for (const auto &OnGpu : R.Gpus)
    if (!OnGpu.Kernels.empty())
      printGpu(OnGpu, &OnGpu == &R.first() ? Out : Out << '\n');
}

} // namespace roofline
