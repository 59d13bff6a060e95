#ifndef ROOFLINE_ENGINE_SHAREDVARIABLES_H
#define ROOFLINE_ENGINE_SHAREDVARIABLES_H

#include "engine/FileModel.h"
#include "passes/launch/Agreement.h"

namespace roofline {

/// The host variables that nobody gave and that several launches of a file use.
/// Each gets one guess, which suits the first few kernels that use it.
class SharedVariables {
public:
  using Guesses = std::vector<std::map<std::string, HostGuess>>;

  explicit SharedVariables(const FileModel &File);

  /// The kernels that have a say in the guesses for \p Plan.
  std::set<const SourceKernel *> peersOf(const LaunchPlan &Plan) const;

  /// Sets Plan.Host.Agreed. \p GuessesOf is called once for each kernel, and
  /// gives what it would take in each of its launches.
  void settle(LaunchPlan &Plan,
              llvm::function_ref<Guesses(const SourceKernel &)> GuessesOf);

private:
  /// By identity. A kernel is listed once for each of its launches.
  std::map<std::string, std::vector<const SourceKernel *>> Users;
  std::map<const SourceKernel *, Guesses> Known;
};

} // namespace roofline

#endif
