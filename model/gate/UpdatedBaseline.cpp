#include "model/gate/UpdatedBaseline.h"

using namespace llvm;

namespace roofline {

/// A kernel in a header may have further launches in the files that were left
/// out. Another model may also have seen launches that today's does not.
static void keepUnseen(const BaselineKernel &Old, const KernelReport &Kernel,
                       SeenFiles Covers, BaselineKernel &New) {
  std::vector<LaunchPair> Pairs = pairLaunches(Old, Kernel, false);
  size_t Own = New.Launches.size();
  for (const BaselineLaunch &Launch : Old.Launches)
    if (none_of(
            Pairs,
            [&](const LaunchPair &Pair) { return Pair.Before == &Launch; }) &&
        (Old.Model == CurrentModel ||
         !(Launch.Call.Origin.File.empty() || Covers(Launch.Call.Origin.File))))
      New.Launches.push_back(Launch);
  if (New.Launches.size() == Own)
    return;
  std::multiset<std::string> Both;
  std::ranges::set_union(Old.Findings, New.Findings,
                         std::inserter(Both, Both.end()));
  New.Findings = std::move(Both);
  New.Model = Old.Model;
}

Baseline updatedBaseline(const StaticReport &Whole, const Baseline &Before,
                         SeenFiles Covers) {
  Baseline After;
  std::set<const BaselineKernel *> Replaced;
  std::set<std::string> Gpus;
  for (const auto &OnGpu : Whole.Gpus) {
    Gpus.insert(OnGpu.GpuName);
    for (auto [Kernel, Old] :
         zip(OnGpu.Kernels, pairKernels(OnGpu, Before, Covers))) {
      BaselineKernel New = recordOf(Kernel, OnGpu.GpuName);
      // One that merely looks alike may still be where it was.
      bool Replaces = Old && (Covers(Old->File) ||
                              (Old->File == New.File && Old->Name == New.Name));
      if (Replaces)
        Replaced.insert(Old);
      if (Replaces && Kernel.Launches.empty())
        New = *Old;
      else if (Replaces && !Covers(Old->File))
        keepUnseen(*Old, Kernel, Covers, New);
      After.push_back(std::move(New));
    }
  }
  for (const BaselineKernel &Old : Before)
    if (!Replaced.contains(&Old) &&
        !(Gpus.contains(Old.GpuName) && Covers(Old.File)))
      After.push_back(Old);
  return After;
}

} // namespace roofline
