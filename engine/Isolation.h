#ifndef ROOFLINE_ENGINE_ISOLATION_H
#define ROOFLINE_ENGINE_ISOLATION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace roofline {

struct IsolatedResult {
  /// All that were sent whole, even if the job failed later.
  std::vector<std::string> Messages;
  /// Empty if the job ran to its end.
  std::string Failure;
};

/// A message must not be empty.
using SendMessage = llvm::function_ref<void(llvm::StringRef)>;

/// Only a backstop: step budgets end an analysis long before.
inline constexpr unsigned UsualSilenceSeconds = 50;

/// Runs \p Job in a forked process, where a crash, a hang or a change to the
/// AST cannot touch the user's compile. The job is stopped if it sends nothing
/// for \p SilenceSeconds of processor time.
IsolatedResult runIsolated(llvm::function_ref<void(SendMessage)> Job,
                           unsigned SilenceSeconds = UsualSilenceSeconds);

/// Values are worked out by recursion along chains of instructions, which takes
/// more than a usual stack.
void runOnLargeStack(llvm::function_ref<void()> Job);

/// Calls \p Job for each number below \p Count, each in a forked process and
/// \p Width at a time, and \p Done here with what it returned. No other thread
/// may be running.
void forkEach(
    size_t Count, unsigned Width, llvm::function_ref<std::string(size_t)> Job,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

/// For a forked process. Clang's own handlers would delete the user's output
/// file and print a report.
void detachFromCompiler();

/// From the status that waitpid gives.
std::string causeOfDeath(int Status);

} // namespace roofline

#endif
