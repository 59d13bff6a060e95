#include "tools/compile/JoinFiles.h"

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
    for (LaunchReport &Launch : Kernel.Launches)
      if (none_of(Earlier.Launches, [&](const LaunchReport &Other) {
            return Other.Call.isSameAs(Launch.Call);
          }))
        Earlier.Launches.push_back(std::move(Launch));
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

/// An argument from the command line need only suit the kernels of one file.
static void dropStrayArguments(Report &Whole) {
  std::set<std::string> Used;
  for (const KernelReport &Kernel : Whole.Kernels)
    for (const LaunchReport &Launch : Kernel.Launches)
      Used.insert(make_first_range(Launch.Call.Args).begin(),
                  make_first_range(Launch.Call.Args).end());
  erase_if(Whole.Problems, [&](const Note &Problem) {
    StringRef Name = StringRef(Problem.Message).split(" argument '").second;
    return Problem.Where.File.empty() &&
           Used.contains(Name.split('\'').first.str());
  });
}

Report joinFiles(MutableArrayRef<Report> Parts, ArrayRef<Compilation> Jobs) {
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
  dropStrayArguments(Whole);
  return Whole;
}

} // namespace roofline
