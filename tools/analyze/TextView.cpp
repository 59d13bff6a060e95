#include "tools/analyze/TextView.h"

#include "model/Units.h"
#include "tools/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

static std::string label(const KernelReport &Kernel,
                         const LaunchReport &Launch) {
  std::string Name = Kernel.shortName();
  if (!Launch.Call.Name.empty())
    return Name + " (" + Launch.Call.Name + ")";
  if (Kernel.Launches.size() > 1)
    return Name + " #" + itostr(&Launch - Kernel.Launches.data() + 1);
  return Name;
}

static std::string amount(const Integer &Count, StringRef Unit) {
  return withUnit(Count.toDouble(), Unit);
}

static Row summary(const KernelReport &Kernel, const LaunchReport &Launch) {
  const Counts &Work = Launch.Work;
  const Verdict &V = Launch.Result;
  bool Judged = V.Bound != Boundedness::Unknown;
  auto Seen = [&](const Integer &Count, StringRef Unit) {
    if (!Work.first(Assumption::Unseen))
      return amount(Count, Unit);
    return Count == 0 ? "?" : ">= " + amount(Count, Unit);
  };
  Accuracy Worst =
      std::max({Work.Accuracies[FlopsMetric], Work.Accuracies[RequestedBytes],
                Work.Accuracies[UniqueBytes]});
  return {label(Kernel, Launch),
          BoundednessNames[static_cast<size_t>(V.Bound)].str(),
          Seen(total(Work.Flops), "FLOP"),
          Seen(Work.DramBytes, "B"),
          V.Intensity ? rounded(*V.Intensity) : "-",
          Judged ? rounded(V.Ridge) + " " + PrecisionNames[V.Dominant].str()
                 : "-",
          Judged ? withUnit(V.leastSeconds(), "s") : "-",
          AccuracyNames[static_cast<size_t>(Worst)].str()};
}

static void printDetails(const KernelReport &Kernel, const LaunchReport &Launch,
                         raw_ostream &Out) {
  const Counts &Work = Launch.Work;
  const roofline::Launch &Call = Launch.Call;
  auto Level = [&](Metric M) {
    return " (" + AccuracyNames[static_cast<size_t>(Work.Accuracies[M])].str() +
           ")";
  };
  auto Marked = [&](const std::string &Text, const std::string &Key) {
    return Text + (Call.Assumed.contains(Key) ? " (assumed)" : "");
  };
  SmallVector<std::string> Sizes{
      Marked("grid " + toString(Call.Grid), GridKey),
      Marked("block " + toString(Call.Block), BlockKey)};
  for (const auto &[Name, Value] : Call.Args)
    Sizes.push_back(Marked(Name + " = " + toString(Value), Name));
  SmallVector<std::string> Flops;
  for (Precision P : AllPrecisions)
    if (Work.Flops[P] != 0)
      Flops.push_back(amount(Work.Flops[P], "FLOP ") + PrecisionNames[P].str());
  if (Flops.empty())
    Flops.push_back(Work.first(Assumption::Unseen) ? "not known" : "none");

  std::vector<Row> Rows{{"  launch", join(Sizes, ", ")},
                        {"  flops", join(Flops, ", ") + Level(FlopsMetric)}};
  for (Metric M : ByteMetrics)
    if (Work.Bytes[M].total() != 0)
      Rows.push_back({"  " + MetricNames[M].split('_').first.str(),
                      amount(Work.Bytes[M].Read, "B") + " read, " +
                          amount(Work.Bytes[M].Write, "B") + " written" +
                          Level(M)});
  if (Launch.Result.Bound == Boundedness::Depends)
    Rows.push_back({"  depends", "on " + Launch.Result.Reason});
  else if (!Launch.Result.Reason.empty())
    Rows.push_back({"  unknown", Launch.Result.Reason});
  for (const Assumption &A : Work.Assumptions)
    if (A.Why != Assumption::Size)
      Rows.push_back(
          {"  line " + utostr(A.Where.Line),
           A.Message + (A.Remedy.empty() ? "" : " (" + A.Remedy + ")")});

  Out << '\n' << label(Kernel, Launch) << " at " << Kernel.Where.str();
  if (!Call.Origin.File.empty())
    Out << ", launched as at " << Call.Origin.str();
  Out << '\n';
  printTable(Rows, "ll", Out);
}

void printReport(const Report &R, raw_ostream &Out) {
  Out << "GPU: " << R.GpuName
      << (R.GpuChoice.empty() ? "" : " (--gpu picks another)") << "\n\n";
  std::vector<Row> Rows{{"kernel", "bound", "work", "DRAM", "FLOP/byte",
                         "ridge", "at least", "counts"}};
  for (const KernelReport &Kernel : R.Kernels)
    for (const LaunchReport &Launch : Kernel.Launches)
      Rows.push_back(summary(Kernel, Launch));
  if (R.Kernels.empty())
    Out << "No kernels.\n";
  else
    printTable(Rows, "llrrrlrl", Out);

  for (const KernelReport &Kernel : R.Kernels) {
    for (const LaunchReport &Launch : Kernel.Launches)
      printDetails(Kernel, Launch, Out);
    // The table has already said which kernels are memory-bound.
    for (const Finding &F : Kernel.Findings)
      if (F.Rule != "roofline-memory-bound")
        Out << "  warning: " << F.Message << " [" << F.Rule << "]\n";
  }
}

} // namespace roofline
