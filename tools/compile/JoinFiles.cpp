#include "tools/compile/JoinFiles.h"

#include "model/report/Labels.h"

using namespace llvm;

namespace roofline {

static void merge(Report Part, Report &Into,
                  std::map<std::pair<Location, std::string>, size_t> &Places) {
  if (Into.GpuName.empty()) {
    Into.GpuName = Part.GpuName;
    Into.GpuChoice = Part.GpuChoice;
  }
  for (KernelReport &Kernel : Part.Kernels) {
    auto [Place, IsNew] =
        Places.try_emplace({Kernel.Where, Kernel.Symbol}, Into.Kernels.size());
    if (IsNew) {
      Into.Kernels.push_back(std::move(Kernel));
      continue;
    }
    KernelReport &Earlier = Into.Kernels[Place->second];
    Earlier.LaunchesLeftOut =
        std::max(Earlier.LaunchesLeftOut, Kernel.LaunchesLeftOut);
    for (LaunchReport &Launch : Kernel.Launches) {
      auto Same = find_if(Earlier.Launches, [&](const LaunchReport &Other) {
        return Other.Call.isSameAs(Launch.Call);
      });
      if (Same == Earlier.Launches.end()) {
        Earlier.Launches.push_back(std::move(Launch));
        continue;
      }
      // A function in a header is met by every file.
      std::vector<HostCall> &Known = Same->Call.CalledIn;
      for (const HostCall &Call : Launch.Call.CalledIn)
        if (none_of(Known, [&](const HostCall &Other) {
              return Other.isSameAs(Call);
            }))
          Known.push_back(Call);
    }
    for (Finding &Found : Kernel.Findings)
      if (none_of(Earlier.Findings, [&](const Finding &Other) {
            return Other.Rule == Found.Rule && Other.Where == Found.Where;
          }))
        Earlier.Findings.push_back(std::move(Found));
    append_range(Earlier.Suppressions, Kernel.Suppressions);
  }
  append_range(Into.Skipped, Part.Skipped);
  // A mistake in a header or in the settings is met by every file.
  Into.merge(Part);
}

void dropStrayArguments(MutableArrayRef<Report> Parts, bool IsWhole) {
  auto StrayIn = [](const Note &Problem) {
    return Problem.Where.File.empty() ? StringRef(Problem.Message)
                                            .split(" argument '")
                                            .second.split('\'')
                                            .first
                                      : "";
  };
  std::map<std::string, int64_t> Complaints;
  for (const Report &Part : Parts)
    for (const Note &Problem : Part.Problems)
      if (!StrayIn(Problem).empty())
        ++Complaints[StrayIn(Problem).str()];
  int64_t WithKernels =
      count_if(Parts, [](const Report &Part) { return !Part.Kernels.empty(); });
  for (Report &Part : Parts)
    erase_if(Part.Problems, [&](const Note &Problem) {
      return !StrayIn(Problem).empty() &&
             (!IsWhole || Complaints[StrayIn(Problem).str()] < WithKernels);
    });
}

Report joinFiles(MutableArrayRef<Report> Parts, ArrayRef<Compilation> Jobs) {
  dropStrayArguments(Parts, true);
  Report Whole;
  std::map<std::pair<Location, std::string>, size_t> Places;
  for (auto [Job, Part] : zip(Jobs, Parts)) {
    if (!Whole.GpuName.empty() && !Part.GpuName.empty() &&
        Part.GpuName != Whole.GpuName)
      Whole.Problems.push_back({{Job.File},
                                "its settings name " + Part.GpuName + ", not " +
                                    Whole.GpuName + "; choose one with --gpu"});
    else
      merge(std::move(Part), Whole, Places);
  }
  labelKernels(to_vector(
      map_range(Whole.Kernels,
                [](KernelReport &Kernel) -> KernelInfo * { return &Kernel; })));
  return Whole;
}

} // namespace roofline
