#ifndef ROOFLINE_ENGINE_ISOLATION_H
#define ROOFLINE_ENGINE_ISOLATION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace roofline {

struct IsolatedResult {
  /// All that were sent whole, even if the job failed later.
  std::vector<std::string> Messages;
  /// Empty if the job ran to its end.
  std::string Failure;
};

/// A message must not be empty or hold a zero byte.
using SendMessage = llvm::function_ref<void(llvm::StringRef)>;

/// Runs \p Job in a forked process, where a crash, a hang or a change to the
/// AST cannot touch the user's compile. The job is stopped if it sends nothing
/// for \p SilenceSeconds of processor time.
IsolatedResult runIsolated(llvm::function_ref<void(SendMessage)> Job,
                           unsigned SilenceSeconds);

/// For a forked process. Clang's own handlers would delete the user's output
/// file and print a report.
void detachFromCompiler();

/// From the status that waitpid gives.
std::string causeOfDeath(int Status);

} // namespace roofline

#endif
