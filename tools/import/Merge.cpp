#include "tools/import/Merge.h"

#include "model/measured/JudgeTimes.h"
#include "tools/import/Derive.h"
#include "tools/import/KernelNames.h"

#include "llvm/ADT/MapVector.h"

#include <cmath>

using namespace llvm;

namespace roofline {
namespace {

/// Launches with counters stay apart up to the first number; a kernel lists the
/// second at most, and a report about the third.
constexpr size_t MostApart = 32, MostPerKernel = 128, MostInAll = 20000;

using Launches = std::vector<ProfiledLaunch>;

bool isWork(const Readings::Entry &Each) {
  return !std::isnan(Each.Value) && countsWork(*Each.Counter);
}

bool hasWork(const Sample &S) { return any_of(S.Values.Entries, isWork); }
bool hasShape(const Sample &S) { return *S.Size != Shape(); }

template <typename T> Sample meanOf(ArrayRef<const T *> Parts, Samples &Names) {
  if (Parts.size() == 1)
    return *Parts[0];
  Sample Mean{Parts[0]->Size, 0, -1, {}, Parts[0]->Line};
  SmallMapVector<const std::string *, std::pair<double, double>, 4> Sums;
  for (const Sample *Part : Parts) {
    Mean.Calls = SaturatingAdd<uint64_t>(Mean.Calls, Part->Calls) & INT64_MAX;
    if (Part->Size != Mean.Size)
      Mean.Size = Names.intern(Shape());
    for (const Readings::Entry &Each : Part->Values.Entries) {
      auto &[Sum, Calls] = Sums[Each.Counter];
      if (!std::isnan(Each.Value)) {
        Sum += Each.Value * static_cast<double>(Part->Calls);
        Calls += static_cast<double>(Part->Calls);
      }
    }
  }
  for (const auto &[Counter, Total] : Sums)
    Mean.Values.add(Counter, Total.first / Total.second);
  return Mean;
}

ProfiledLaunch launchOf(ArrayRef<const Sample *> Parts, Samples &Names) {
  ProfiledLaunch Result{meanOf(Parts, Names)};
  std::vector<double> Times;
  for (const Sample *Part : Parts)
    if (const auto *Time = Part->Values.find(DurationCounter);
        Time && Part->Calls == 1 && !std::isnan(Time->Value))
      Times.push_back(Time->Value);
  if (Times.size() == Parts.size()) {
    Measurement Spread = summarize(Times);
    Result.LowNs = Spread.LowNs;
    Result.HighNs = Spread.HighNs;
  }
  return Result;
}

/// Launches of one shape can differ in their arguments, which shows in their
/// work.
Launches group(ArrayRef<Sample> All, size_t Most, Samples &Names) {
  MapVector<std::tuple<const Shape *, int64_t, int64_t>,
            std::vector<const Sample *>>
      Groups;
  for (auto [Index, Each] : enumerate(All)) {
    double Operations = 1, Traffic = 1;
    for (const Readings::Entry &Counter :
         make_filter_range(Each.Values.Entries, isWork))
      (countsOperations(*Counter.Counter) ? Operations : Traffic) +=
          Counter.Value;
    bool StaysApart = hasWork(Each) && Each.Id >= 0 && All.size() <= MostApart;
    Groups[{Each.Size,
            StaysApart ? -1 - static_cast<int64_t>(Index)
                       : std::lround(std::log2(Operations)),
            std::lround(std::log2(Traffic))}]
        .push_back(&Each);
  }
  std::vector<std::pair<double, std::vector<const Sample *> *>> Ranked;
  Ranked.reserve(Groups.size());
  for (std::vector<const Sample *> &Parts : make_second_range(Groups)) {
    double Total = 0;
    for (const Sample *Part : Parts)
      Total += Part->Values[Figure::Time].value_or(0) *
               static_cast<double>(Part->Calls);
    Ranked.emplace_back(-Total, &Parts);
  }
  if (Ranked.size() > Most) {
    sort(Ranked);
    for (auto &Short : drop_begin(Ranked, Most))
      append_range(*Ranked[Most - 1].second, *Short.second);
    Ranked.resize(Most);
  }
  Launches Result;
  Result.reserve(Ranked.size());
  for (const auto *Parts : make_second_range(Ranked))
    Result.push_back(launchOf(*Parts, Names));
  return Result;
}

/// One launch for each shape, or one for all.
Launches pooled(const Launches &All, bool ByShape, Samples &Names) {
  MapVector<const Shape *, std::vector<const ProfiledLaunch *>> Groups;
  for (const ProfiledLaunch &Each : All)
    Groups[ByShape ? Each.Size : nullptr].push_back(&Each);
  Launches Result;
  for (const auto &Parts : make_second_range(Groups))
    Result.push_back(pool(Parts, Names));
  return Result;
}

/// Whether two runs show that they were not of the same calls.
bool disagree(const Sample &A, const Sample &B) {
  // Counters of caches vary from run to run, and counting slows a short kernel.
  constexpr double Apart = 2, FarApart = 4, Noise = 1e4;
  auto Differ = [](std::optional<double> X, std::optional<double> Y,
                   double Factor) {
    return X && Y && std::max(*X, *Y) > Factor * std::min(*X, *Y) + Noise;
  };
  return Differ(A.Values[Figure::Time], B.Values[Figure::Time], FarApart) ||
         any_of(make_filter_range(A.Values.Entries, isWork),
                [&](const Readings::Entry &Own) {
                  const Readings::Entry *Other = B.Values.find(*Own.Counter);
                  return Other && Differ(Own.Value, Other->Value, Apart);
                });
}

/// A run that only took times was not slowed by counting, so its times win.
void complete(ProfiledLaunch &Into, const ProfiledLaunch &From) {
  if (From.Values[Figure::Time] &&
      (!Into.Values[Figure::Time] || !hasWork(From))) {
    erase_if(Into.Values.Entries, [](const Readings::Entry &Each) {
      return *Each.Counter == DurationCounter;
    });
    Into.Calls = From.Calls;
    Into.LowNs = From.LowNs;
    Into.HighNs = From.HighNs;
  }
  for (const Readings::Entry &Each : From.Values.Entries)
    Into.Values.add(Each.Counter, Each.Value);
  if (!hasShape(Into))
    Into.Size = From.Size;
}

/// Figures are only joined where they are of the same calls. False if some were
/// kept apart because they disagree.
bool join(Launches &Into, Launches From, Samples &Names) {
  Launches Own = Into;
  bool ByPlace =
           llvm::equal(Own, From,
                       [](const Sample &A, const Sample &B) {
                         return A.Size == B.Size && A.Id >= 0 && B.Id >= 0;
                       }),
       ByShape = any_of(Own, hasShape) && any_of(From, hasShape), Agree = true;
  if (!ByPlace) {
    Own = pooled(Own, ByShape, Names);
    From = pooled(From, ByShape, Names);
  }
  for (auto [Index, Each] : enumerate(From)) {
    auto Same = ByPlace || !ByShape
                    ? Own.begin() + static_cast<ptrdiff_t>(Index)
                    : find_if(Own, [&](const Sample &S) {
                        return S.Size == Each.Size;
                      });
    bool IsKnown = Same != Own.end();
    if (IsKnown && !disagree(*Same, Each)) {
      complete(*Same, Each);
      continue;
    }
    Agree &= !IsKnown;
    if (!ByPlace && !ByShape)
      Own = Into;
    Own.push_back(std::move(Each));
  }
  Into = std::move(Own);
  return Agree;
}

class Merger {
public:
  explicit Merger(Samples &Read) : Read(Read) {}

  void add(SampleTable &Table) {
    std::vector<KernelName> Own;
    Own.reserve(Table.Kernels.size());
    for (const std::string &Name : make_first_range(Table.Kernels))
      Own.emplace_back(Name);
    auto Theirs = matchNames(Own, Known), Ours = matchNames(Known, Own);
    for (auto [Name, Matches, Kernel] : zip(Own, Theirs, Table.Kernels)) {
      size_t Place = Known.size();
      if (Matches.size() == 1 && Ours[Matches[0]].size() == 1) {
        Place = Matches[0];
      } else {
        if (!Matches.empty())
          Read.Warnings.push_back(
              {{Table.Path, Kernel.second[0].Line},
               "'" + Name.Shown +
                   "' cannot be told from another kernel of "
                   "that name, so it is not joined with the other files"});
        Known.push_back(std::move(Name));
        Runs.push_back({Kernel.first});
      }
      addRun(Table, std::exchange(Kernel.second, {}), Runs[Place]);
    }
  }

  std::vector<ProfiledKernel> finish() {
    size_t Most = std::clamp<size_t>(MostInAll / Runs.size(), 1, MostPerKernel);
    std::vector<ProfiledKernel> Kernels;
    Kernels.reserve(Runs.size());
    for (KernelRuns &Kernel : Runs) {
      Kernels.push_back({std::move(Kernel.Name)});
      Launches &Joined = Kernels.back().Launches;
      bool IsTimed = false;
      for (auto &[Kind, All] : std::exchange(Kernel.ByKind, {})) {
        // A summary says nothing that a trace does not.
        if (Kind.OnlyTimes && std::exchange(IsTimed, true))
          continue;
        if (Joined.empty())
          Joined = group(All, Most, Read);
        else if (!join(Joined, group(All, Most, Read), Read))
          Read.Warnings.push_back(
              {{},
               "the files disagree about '" +
                   KernelName(Kernels.back().Name).Shown +
                   "', so their launches are listed apart"});
      }
    }
    return Kernels;
  }

private:
  /// Runs of one kind are more calls; others are more figures about the same
  /// calls. Those with most detail come first.
  struct RunKind {
    bool OnlyTimes, LacksShapes, IsSummary, ListsApiCalls, ListsCopies;
    std::set<std::string> Counters;
    auto operator<=>(const RunKind &Other) const = default;
  };
  struct KernelRuns {
    std::string Name;
    std::map<RunKind, std::vector<Sample>> ByKind;
  };

  void addRun(const SampleTable &Of, std::vector<Sample> Run,
              KernelRuns &Into) {
    for (Sample &Each : Run)
      normalizeReadings(Each.Values, Read);
    RunKind Kind{none_of(Run, hasWork), none_of(Run, hasShape), Of.IsSummary,
                 Of.Lists == SampleTable::GpuWorkAndApi,
                 Of.Lists != SampleTable::OnlyKernels};
    if (!Kind.OnlyTimes)
      for (const Readings::Entry &Each : Run[0].Values.Entries)
        Kind.Counters.insert(*Each.Counter);
    // A run with neither is of no use beside one with times.
    else if (none_of(Run, [](const Sample &S) {
               return S.Values[Figure::Time].has_value();
             }))
      Kind = {true, true, true, true, true, {""}};
    if (std::vector<Sample> &Same = Into.ByKind[Kind]; Same.empty())
      Same = std::move(Run);
    else
      append_range(Same, Run);
  }

  Samples &Read;
  std::vector<KernelName> Known;
  std::vector<KernelRuns> Runs;
};

} // namespace

ProfiledLaunch pool(ArrayRef<const ProfiledLaunch *> Parts, Samples &Names) {
  return Parts.size() == 1 ? *Parts[0] : ProfiledLaunch{meanOf(Parts, Names)};
}

std::vector<ProfiledGpu> mergeSamples(Samples &Read) {
  // Drivers add or omit the vendor.
  auto DeviceOf = [](const SampleTable *Table) {
    StringRef Name = Table->Device;
    Name.consume_front("NVIDIA ");
    return Name;
  };
  auto Contradict = [&](const SampleTable *A, const SampleTable *B) {
    return (!A->Device.empty() && !B->Device.empty() &&
            DeviceOf(A) != DeviceOf(B)) ||
           (A->Capability != 0 && B->Capability != 0 &&
            A->Capability != B->Capability);
  };
  // A table that does not say joins the only GPU that it may be of.
  std::vector<std::vector<SampleTable *>> ByDevice;
  std::map<std::pair<StringRef, int>, size_t> Places;
  for (int Known : {3, 2, 1, 0})
    for (SampleTable &Table : Read.Tables) {
      if (2 * !Table.Device.empty() + (Table.Capability != 0) != Known)
        continue;
      auto [Place, IsNew] = Places.try_emplace(
          {DeviceOf(&Table), Table.Capability}, ByDevice.size());
      auto Fits = [&](const auto &Tables) {
        return none_of(Tables, [&](const SampleTable *Other) {
          return Contradict(&Table, Other);
        });
      };
      if (IsNew && count_if(ByDevice, Fits) == 1)
        Place->second = find_if(ByDevice, Fits) - ByDevice.begin();
      else if (IsNew)
        ByDevice.emplace_back();
      ByDevice[Place->second].push_back(&Table);
    }

  std::vector<ProfiledGpu> Gpus;
  for (const auto &Tables : ByDevice) {
    ProfiledGpu &Next = Gpus.emplace_back();
    Merger Whole(Read);
    for (SampleTable *Table : Tables) {
      Next.Device = std::max(Next.Device, Table->Device);
      Next.Capability = std::max(Next.Capability, Table->Capability);
      Whole.add(*Table);
    }
    Next.Kernels = Whole.finish();
  }
  return Gpus;
}

} // namespace roofline
