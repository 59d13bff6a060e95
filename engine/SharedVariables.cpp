#include "engine/SharedVariables.h"

#include "passes/Budgets.h"

using namespace llvm;

namespace roofline {

SharedVariables::SharedVariables(const FileModel &File) {
  for (const SourceKernel &Kernel : File.Kernels)
    if (!Kernel.Defect && !Kernel.Report.InLibrary)
      for (const LaunchPlan &Site : Kernel.Sites)
        for (const std::string &Variable : openVariablesOf(Site))
          if (Users[Variable].size() < budget::KernelsPerVariable)
            Users[Variable].push_back(&Kernel);
  std::erase_if(Users,
                [](const auto &Entry) { return Entry.second.size() < 2; });
}

std::set<const SourceKernel *>
SharedVariables::peersOf(const LaunchPlan &Plan) const {
  std::set<const SourceKernel *> Peers;
  for (const std::string &Variable : openVariablesOf(Plan))
    if (auto Found = Users.find(Variable); Found != Users.end())
      Peers.insert(Found->second.begin(), Found->second.end());
  return Peers;
}

void SharedVariables::settle(
    LaunchPlan &Plan, function_ref<Guesses(const SourceKernel &)> GuessesOf) {
  for (const std::string &Variable : openVariablesOf(Plan)) {
    auto Found = Users.find(Variable);
    if (Found == Users.end())
      continue;
    Agreement Views;
    for (const SourceKernel *Peer : Found->second) {
      if (!Known.contains(Peer))
        Known[Peer] = GuessesOf(*Peer);
      for (const auto &InLaunch : Known[Peer])
        if (auto Guess = InLaunch.find(Variable); Guess != InLaunch.end())
          Views.add(Guess->second);
    }
    if (std::optional<int64_t> Value = Views.value())
      Plan.Host.Agreed[Variable] = *Value;
  }
}

} // namespace roofline
