#include "model/gate/LostBudgets.h"

#include "model/report/Labels.h"
#include "model/rules/Rules.h"

using namespace llvm;

namespace roofline {

std::set<std::string> namesIn(const GpuKernels<KernelReport> &OnGpu) {
  std::set<std::string> Names(OnGpu.Skipped.begin(), OnGpu.Skipped.end());
  for (const KernelReport &Kernel : OnGpu.Kernels)
    for (std::string &Name : Kernel.names())
      Names.insert(std::move(Name));
  return Names;
}

/// As far as a record tells them.
static std::set<std::string> namesOf(const BaselineKernel &Old) {
  std::set<std::string> Names{Old.Name};
  std::string Bare = withoutArguments(Old.Name);
  for (StringRef Name : {StringRef(Bare), StringRef(Bare).split('/').first})
    Names.insert({Name.str(), Name.substr(Name.rfind(':') + 1).str()});
  return Names;
}

std::vector<Finding> findLostBudgets(
    const GpuKernels<KernelReport> &OnGpu, const Baseline &Before,
    SeenFiles Covers,
    function_ref<ProjectSettings(const std::string &File)> SettingsOf) {
  std::map<const BaselineKernel *, const KernelReport *> Successors;
  std::vector<const KernelReport *> New;
  for (auto [Kernel, Old] :
       zip(OnGpu.Kernels, pairKernels(OnGpu, Before, Covers)))
    if (Old)
      Successors[Old] = &Kernel;
    else
      New.push_back(&Kernel);
  std::set<std::string> Names = namesIn(OnGpu);
  std::map<Location, Finding> Lost;
  for (const BaselineKernel &Old : Before) {
    const KernelReport *Now = Successors[&Old];
    if (Old.GpuName != OnGpu.GpuName || !Covers(Old.File) ||
        (Now ? Now->DisplayName == Old.Name : New.empty()))
      continue;
    ProjectSettings Project = SettingsOf(Old.File);
    auto HasLimits = [&](const std::string &Name) {
      auto Found = Project.Kernels.find(Name);
      return Found != Project.Kernels.end() && !Found->second.Budgets.empty();
    };
    if (Now && any_of(Now->names(), HasLimits))
      continue;
    auto InFile = find_if(New, [&](const KernelReport *Each) {
      return Each->Where.File == Old.File;
    });
    for (const std::string &Name : namesOf(Old))
      if (HasLimits(Name) && !Names.contains(Name)) {
        const Location &Where = Project.Kernels[Name].Where;
        const KernelReport &Heir = Now                   ? *Now
                                   : InFile == New.end() ? *New[0]
                                                         : **InFile;
        Lost.try_emplace(
            Where, Finding{OverBudgetRule.str(),
                           Where,
                           "the budget of kernel '" + Name +
                               "' holds no kernel any more; give it the new "
                               "name, or delete it",
                           {{Heir.Where, "it may be kernel '" +
                                             Heir.shortName() + "' now"}}});
      }
  }
  return {make_second_range(Lost).begin(), make_second_range(Lost).end()};
}

} // namespace roofline
