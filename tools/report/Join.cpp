#include "tools/report/Join.h"

#include "model/measured/JudgeTimes.h"
#include "tools/trace/CountRecorded.h"

#include <numeric>

using namespace llvm;

namespace roofline {
namespace {

/// Counting takes milliseconds, so only the launches with most time are.
constexpr size_t MostPerKernel = 128, MostInAll = 1024;

double totalOf(const TimedLaunch &Launch) {
  return std::reduce(Launch.Nanoseconds.begin(), Launch.Nanoseconds.end());
}

void keepLongest(TimedGpu &Times) {
  std::vector<double> Totals;
  for (TimedKernel &Kernel : make_second_range(Times.Kernels)) {
    std::vector<std::pair<double, TimedLaunch>> Ranked;
    Ranked.reserve(Kernel.Launches.size());
    for (TimedLaunch &Launch : Kernel.Launches)
      Ranked.emplace_back(totalOf(Launch), std::move(Launch));
    sort(Ranked, [](const auto &A, const auto &B) {
      const Launch &X = A.second.Call, &Y = B.second.Call;
      return std::tie(B.first, X.Grid, X.Block, X.Args, X.Assumed) <
             std::tie(A.first, Y.Grid, Y.Block, Y.Args, Y.Assumed);
    });
    Kernel.Launches.clear();
    for (auto &[Total, Launch] : Ranked) {
      if (Kernel.Launches.size() < MostPerKernel)
        Totals.push_back(Total);
      Kernel.Launches.push_back(std::move(Launch));
    }
  }
  sort(Totals, std::greater());
  double Least = Totals.size() > MostInAll ? Totals[MostInAll] : -1;
  for (TimedKernel &Kernel : make_second_range(Times.Kernels))
    while (Kernel.Launches.size() > 1 &&
           (Kernel.Launches.size() > MostPerKernel ||
            totalOf(Kernel.Launches.back()) <= Least)) {
      append_range(Kernel.Others, Kernel.Launches.back().Nanoseconds);
      Kernel.Launches.pop_back();
    }
}

MeasuredKernel timedKernel(TimedKernel &Times, CountedKernel Counts) {
  MeasuredKernel Kernel{Counts.Kernel};
  std::vector<double> All = Times.Others;
  // Pointers that the kernel keeps apart do not make another launch.
  std::vector<std::vector<double>> Joined;
  for (auto [Index, Timed] : enumerate(Times.Launches)) {
    append_range(All, Timed.Nanoseconds);
    Timed.Call.Pointers.clear();
    LaunchReport Next = Counts.WhyNot.empty()
                            ? std::move(Counts.Kernel.Launches[Index])
                            : uncountedLaunch(Timed.Call, Counts.WhyNot);
    size_t Place = find_if(Kernel.Launches,
                           [&](const MeasuredLaunch &Each) {
                             return Each.Call.isSameAs(Next.Call) &&
                                    Each.Call.Assumed == Next.Call.Assumed;
                           }) -
                   Kernel.Launches.begin();
    if (Place == Joined.size()) {
      Kernel.Launches.push_back({std::move(Next)});
      Joined.emplace_back();
    }
    append_range(Joined[Place], Timed.Nanoseconds);
  }
  for (auto [Launch, Nanoseconds] : zip(Kernel.Launches, Joined))
    Launch.Measured = summarize(Nanoseconds);
  Kernel.Measured = summarize(All);
  return Kernel;
}

} // namespace

GpuReport<MeasuredKernel> joinWithCounts(TimedGpu Times,
                                         ArrayRef<RecordedSource> Sources,
                                         const Gpu *On,
                                         const InputOptions &Options) {
  GpuReport<MeasuredKernel> Result;
  keepLongest(Times);
  Question Asked = Options.question();
  RecordedLaunches &Wanted = Asked.Wanted.emplace<RecordedLaunches>();
  for (const auto &[Name, Kernel] : Times.Kernels) {
    std::vector<Launch> &Calls = Wanted.ByKernel[Name];
    for (const TimedLaunch &Launch : Kernel.Launches)
      Calls.push_back(Launch.Call);
  }
  std::map<std::string, CountedKernel> Counts =
      countRecorded(Asked, On ? Sources : ArrayRef<RecordedSource>(),
                    Options.Compiling, Result);
  for (auto &[Name, Kernel] : Times.Kernels) {
    if (!On)
      Counts[Name].WhyNot = "the GPU is not known";
    Result.Kernels.push_back(timedKernel(Kernel, std::move(Counts[Name])));
    judgeTimes(Result.Kernels.back(), On ? *On : Gpu());
  }
  rankByTimeLost(Result.Kernels);
  return Result;
}

} // namespace roofline
