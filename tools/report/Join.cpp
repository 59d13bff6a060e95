#include "tools/report/Join.h"

#include "model/measured/JudgeTimes.h"
#include "runtime/format/KernelName.h"
#include "support/Digest.h"
#include "tools/compile/Build.h"
#include "tools/import/KernelNames.h"

#include "llvm/Support/FileSystem.h"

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

/// A kernel's counts, and what stands against using them.
struct Counted {
  KernelReport Kernel;
  std::optional<Location> Namesake;
  std::string ChangedFile;
};

/// One definition can be built twice, with other macros.
bool isSameKernel(const KernelReport &A, const KernelReport &B) {
  return A.Where.Line == B.Where.Line &&
         sys::fs::equivalent(A.Where.File, B.Where.File) &&
         llvm::equal(A.Launches, B.Launches,
                     [](const LaunchReport &X, const LaunchReport &Y) {
                       return X.Work.MachineFlops == Y.Work.MachineFlops &&
                              X.Work.DramBytes == Y.Work.DramBytes &&
                              X.lowestRoof().Seconds == Y.lowestRoof().Seconds;
                     });
}

std::string changedFileOf(const RecordedSource &Source) {
  for (const auto &[Path, Digest] : Source.Digests)
    if (digestOf(Path) != Digest)
      return Path;
  return "";
}

std::vector<Report> countLaunches(const TimedGpu &Times,
                                  ArrayRef<RecordedSource> Sources,
                                  ArrayRef<Compilation> Jobs,
                                  const InputOptions &Options, Messages &Into) {
  std::vector<Compilation> All;
  for (const RecordedSource &Source : Sources)
    All.push_back(Source.Job);
  Expected<Build> Models = Build::open(std::move(All), Options.Compiling);
  if (!Models) {
    appendProblems(Models.takeError(), Into.Problems);
    return {};
  }
  Question Asked = Options.question();
  RecordedLaunches &Wanted = Asked.Wanted.emplace<RecordedLaunches>();
  for (const auto &[Name, Kernel] : Times.Kernels) {
    std::vector<Launch> &Calls = Wanted.ByKernel[Name];
    for (const TimedLaunch &Launch : Kernel.Launches)
      Calls.push_back(Launch.Call);
  }
  return Models->ask(Jobs, Asked);
}

std::map<std::string, Counted> countKernels(const TimedGpu &Times,
                                            ArrayRef<RecordedSource> Sources,
                                            const InputOptions &Options,
                                            Messages &Into) {
  // With no digests, the file was not looked at when the program ran.
  auto Needed = to_vector(make_pointer_range(
      make_filter_range(Sources, [&](const RecordedSource &Source) {
        return Source.Digests.empty() ||
               any_of(Source.Kernels, [&](const std::string &Name) {
                 return Times.Kernels.contains(Name);
               });
      })));
  std::vector<Compilation> Jobs;
  for (const RecordedSource *Source : Needed)
    Jobs.push_back(Source->Job);
  std::vector<Report> Parts;
  if (!Jobs.empty())
    Parts = countLaunches(Times, Sources, Jobs, Options, Into);

  std::map<std::string, Counted> ByName;
  for (auto [Source, Part] : zip(Needed, Parts)) {
    append_range(Into.Problems, Part.Problems);
    std::string Changed = changedFileOf(*Source);
    if (Note Warning{{Changed},
                     "this file has changed since the run, so counts from it "
                     "may not be what ran"};
        !Changed.empty() && !is_contained(Into.Warnings, Warning))
      Into.Warnings.push_back(std::move(Warning));
    for (KernelReport &Kernel : Part.Kernels) {
      auto [Entry, IsNew] =
          ByName.try_emplace(portableKernelName(Kernel.Symbol));
      Counted &Known = Entry->second;
      if (IsNew)
        Known = {std::move(Kernel), std::nullopt, Changed};
      else if (!isSameKernel(Kernel, Known.Kernel))
        Known.Namesake = Kernel.Where;
    }
  }
  return ByName;
}

KernelInfo withoutSource(const std::string &PortableName) {
  KernelName Name(PortableName);
  return {Name.Base, Name.Shown, PortableName};
}

MeasuredKernel timedKernel(const std::string &Name, TimedKernel &Times,
                           Counted *Counts, bool IsGpuKnown) {
  std::string WhyNot =
      IsGpuKnown ? "its source was not given" : "the GPU is not known";
  if (Counts && Counts->Namesake)
    WhyNot = "two kernels have its name, at " + Counts->Kernel.Where.str() +
             " and " + Counts->Namesake->str();
  else if (Counts)
    WhyNot = "its analysis failed";
  bool HasCounts = Counts && !Counts->Namesake &&
                   Counts->Kernel.Launches.size() == Times.Launches.size();
  MeasuredKernel Kernel{HasCounts ? KernelInfo(Counts->Kernel)
                                  : withoutSource(Name)};
  std::vector<double> All = Times.Others;
  for (auto [Index, Timed] : enumerate(Times.Launches)) {
    Kernel.Launches.push_back({HasCounts
                                   ? std::move(Counts->Kernel.Launches[Index])
                                   : uncountedLaunch(Timed.Call, WhyNot),
                               summarize(Timed.Nanoseconds)});
    if (HasCounts && !Counts->ChangedFile.empty())
      Kernel.Launches.back().markAssumed(
          {Assumption::Convention,
           {Counts->ChangedFile},
           "this file has changed since the run"});
    append_range(All, Timed.Nanoseconds);
  }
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
  std::map<std::string, Counted> Counts;
  if (On)
    Counts = countKernels(Times, Sources, Options, Result);
  for (auto &[Name, Kernel] : Times.Kernels) {
    auto Found = Counts.find(Name);
    Result.Kernels.push_back(timedKernel(
        Name, Kernel, Found == Counts.end() ? nullptr : &Found->second, On));
    judgeTimes(Result.Kernels.back(), On ? *On : Gpu());
  }
  rankByTimeLost(Result.Kernels);
  return Result;
}

} // namespace roofline
