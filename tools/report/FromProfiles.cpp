#include "tools/report/FromProfiles.h"

#include "model/measured/JudgeTimes.h"
#include "model/measured/PlaceByCounters.h"
#include "model/settings/Settings.h"
#include "support/Process.h"
#include "support/Units.h"
#include "tools/import/Derive.h"
#include "tools/import/KernelNames.h"
#include "tools/import/Merge.h"
#include "tools/report/MatchSources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

static Measurement measurementOf(const ProfiledLaunch &Launch, int Capability) {
  Measurement M{deriveCounters(Launch.Values, Capability), Launch.Calls,
                Launch.Values[Figure::Time], Launch.LowNs, Launch.HighNs};
  M.TimeIsMean = true;
  if (M.TimeNs)
    M.TotalNs = *M.TimeNs * static_cast<double>(M.Calls);
  if (Launch.Id >= 0)
    M.Id = Launch.Id;
  return M;
}

static MeasuredKernel kernelOf(const ProfiledKernel &Profiled, int Capability,
                               Samples &Names) {
  KernelName Name(Profiled.Name);
  MeasuredKernel Kernel{{Name.Base, Name.Shown, Profiled.Name}};
  Kernel.Launches.reserve(Profiled.Launches.size());
  for (const ProfiledLaunch &Each : Profiled.Launches)
    Kernel.Launches.push_back(
        {uncountedLaunch({.Grid = Each.Size->Grid, .Block = Each.Size->Block},
                         "its source was not given"),
         measurementOf(Each, Capability)});
  Kernel.Measured = measurementOf(
      pool(to_vector(make_pointer_range(Profiled.Launches)), Names),
      Capability);
  Kernel.Measured.Ceilings.reset();
  return Kernel;
}

/// The plugin learns of a GPU from a file.
static void writeGpuFile(const Gpu &On, int Capability, raw_ostream &Out) {
  Out << "name: profiled\n";
  if (Capability != 0)
    Out << "arch: sm_" << Capability << '\n';
  for (auto [Key, Figure] : {std::pair{"sms", On.Sms},
                             {"clock-mhz", On.ClockHz / 1e6},
                             {"dram-gb-per-s", On.DramBytesPerSecond / 1e9},
                             {"l2-gb-per-s", On.L2BytesPerSecond / 1e9},
                             {"l2-mib", On.L2Bytes / (1 << 20)}})
    if (Figure > 0)
      Out << Key << ": " << toString(Scalar(Figure)) << '\n';
  Out << "peak-tflops:\n";
  for (Precision P : AllPrecisions)
    if (On.Peak[P] > 0)
      Out << "  " << PrecisionNames[P] << ": "
          << toString(Scalar(On.Peak[P] / 1e12)) << '\n';
}

static void warnIfOtherGpu(const Gpu &On, int Capability,
                           GpuReport<MeasuredKernel> &R) {
  constexpr double Slow = 0.85;
  double Sms = 0, Clock = 0;
  for (const MeasuredKernel &Kernel : R.Kernels)
    for (const MeasuredLaunch &Launch : Kernel.Launches)
      if (const auto &Given = Launch.Measured.Ceilings) {
        Sms = std::max(Sms, Given->Sms.value_or(0));
        Clock = std::max(Clock, Given->ClockHz.value_or(0));
      }
  std::string Doubt;
  if (Capability != 0 && Capability != On.capability())
    Doubt =
        formatv("the profile is of an sm_{0} GPU, but {1} is {2}, so the roofs "
                "may be another GPU's",
                Capability, On.Name, On.Arch);
  else if (Sms != 0 && On.Sms != 0 && Sms != On.Sms)
    Doubt =
        formatv("the GPU of the profile has {0} SMs, but {1} has {2}, so the "
                "roofs may be another GPU's",
                rounded(Sms), On.Name, rounded(On.Sms));
  else if (Clock != 0 && Clock < Slow * On.ClockHz)
    Doubt = formatv(
        "the profile ran at {0}, which is {1}% of the clock behind the "
        "peaks of {2}; ncu's --clock-control sets it",
        withUnit(Clock, "Hz"), rounded(100 * Clock / On.ClockHz), On.Name);
  if (!Doubt.empty())
    R.Warnings.push_back({{}, Doubt});
}

static Expected<GpuReport<MeasuredKernel>>
reportOn(const ProfiledGpu &Profiled, Samples &Names,
         std::vector<Compilation> Jobs, const InputOptions &Options) {
  GpuReport<MeasuredKernel> Result;
  std::vector<Note> ReportedByEngine;
  ProjectSettings Project =
      settingsFor(Jobs.empty() ? "./." : Jobs[0].File, "",
                  Jobs.empty() ? Result.Problems : ReportedByEngine);
  Result.GpuName = Options.GpuName.empty() ? Profiled.Device : Options.GpuName;
  // This also refuses bad GPU files, whichever GPU is taken below.
  Expected<Gpu> Usual = chooseGpu(Project, Options.GpuName, Options.GpuFiles,
                                  "sm_" + itostr(Profiled.Capability));
  if (!Usual)
    return Usual.takeError();
  std::optional<Gpu> On;
  if (!Result.GpuName.empty())
    On = expectedToOptional(
        chooseGpu(Project, Result.GpuName, Options.GpuFiles, ""));
  else if (!Project.GpuName.empty())
    On = *Usual;
  if (On && Options.GpuName.empty() && !Profiled.Device.empty())
    Result.GpuChoice = "from the profile";

  int Capability =
      Profiled.Capability == 0 && On ? On->capability() : Profiled.Capability;
  Result.Kernels.reserve(Profiled.Kernels.size());
  for (const ProfiledKernel &Kernel : Profiled.Kernels)
    Result.Kernels.push_back(kernelOf(Kernel, Capability, Names));

  TemporaryFile GpuFile;
  if (On) {
    warnIfOtherGpu(*On, Profiled.Capability, Result);
  } else if (On = gpuOfProfile(to_vector(make_pointer_range(Result.Kernels)));
             On) {
    On->Name = Profiled.Device.empty() ? "the profiled GPU" : Profiled.Device;
    Result.GpuChoice = "with the ceilings in the profile";
    if (!Jobs.empty())
      if (Error Wrong = GpuFile.write("yaml", [&](raw_ostream &Out) {
            writeGpuFile(*On, Capability, Out);
          }))
        return Wrong;
  } else if (Profiled.Device.empty() && !Jobs.empty()) {
    On = *Usual;
    Result.GpuChoice = "the default";
    Result.Warnings.push_back(
        {{},
         "the files do not name their GPU, so the roofs are those of " +
             On->Name + "; give the right one with --gpu"});
  } else {
    Result.Warnings.push_back(
        {{},
         Profiled.Device.empty()
             ? "the files do not name their GPU, so there are no roofs; give "
               "it with --gpu"
             : "neither roofline nor the files have the ceilings of '" +
                   Profiled.Device +
                   "', so there are no roofs; 'roofline measure' writes them "
                   "for --gpu-file"});
  }

  if (On && !Jobs.empty()) {
    for (Compilation &Job : Jobs) {
      Job.GpuName = GpuFile.path().empty() ? On->Name : "profiled";
      if (!GpuFile.path().empty())
        Job.GpuFiles.push_back(GpuFile.path());
    }
    addStaticCounts(Jobs, Options, Result);
  }
  if (On)
    Result.GpuName = On->Name;
  for (MeasuredKernel &Kernel : Result.Kernels)
    judgeTimes(Kernel, On.value_or(Gpu()));
  rankByTimeLost(Result.Kernels);
  return Result;
}

Expected<MeasuredReport> reportOnProfiles(Samples &Read,
                                          ArrayRef<Compilation> Jobs,
                                          const InputOptions &Options) {
  MeasuredReport Whole;
  for (const ProfiledGpu &Profiled : mergeSamples(Read)) {
    Expected<GpuReport<MeasuredKernel>> Next =
        reportOn(Profiled, Read, Jobs, Options);
    if (!Next)
      return Next.takeError();
    Whole.add(std::move(*Next));
  }
  append_range(Whole.Warnings, Read.Warnings);
  return Whole;
}

/// A profiler knows no arguments, so the shape has to tell launches apart.
static bool addCounters(const ProfiledKernel &Profiled, int Capability,
                        Samples &Names, MeasuredKernel &Kernel) {
  bool Any = false;
  for (MeasuredLaunch &Launch : Kernel.Launches) {
    Shape Size{Launch.Call.Grid, Launch.Call.Block};
    SmallVector<const ProfiledLaunch *> Same;
    for (const ProfiledLaunch &Each : Profiled.Launches)
      if (*Each.Size == Size ||
          (*Each.Size == Shape() && Kernel.Launches.size() == 1))
        Same.push_back(&Each);
    if (Same.empty() ||
        count_if(Kernel.Launches, [&](const MeasuredLaunch &Other) {
          return Size == Shape{Other.Call.Grid, Other.Call.Block};
        }) > 1)
      continue;
    static_cast<Counters &>(Launch.Measured) =
        deriveCounters(pool(Same, Names).Values, Capability);
    Any = true;
  }
  return Any;
}

void addCounters(Samples &Read, const InputOptions &Options,
                 MeasuredReport &Whole) {
  GpuKernels<MeasuredKernel> &Traced = Whole.Gpus.front();
  std::optional<Gpu> On = gpuOfReport(Traced, Options.GpuFiles);
  std::vector<KernelName> Known = namesOf(Traced.Kernels);
  for (const ProfiledGpu &Profiled : mergeSamples(Read)) {
    std::vector<KernelName> Wanted;
    Wanted.reserve(Profiled.Kernels.size());
    for (const ProfiledKernel &Kernel : Profiled.Kernels)
      Wanted.emplace_back(Kernel.Name);
    int Capability =
        Profiled.Capability == 0 && On ? On->capability() : Profiled.Capability;
    for (auto [Kernel, Name, Matches] :
         zip(Profiled.Kernels, Wanted, matchNames(Wanted, Known)))
      if (Matches.size() == 1 &&
          addCounters(Kernel, Capability, Read, Traced.Kernels[Matches[0]]))
        judgeTimes(Traced.Kernels[Matches[0]], On.value_or(Gpu()));
      else
        Read.Warnings.push_back(
            {{},
             "the counters of '" + Name.Shown +
                 "' fit no single launch of the trace, and are left out"});
  }
  rankByTimeLost(Traced.Kernels);
  append_range(Whole.Warnings, Read.Warnings);
}

} // namespace roofline
