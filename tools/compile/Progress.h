#ifndef ROOFLINE_TOOLS_COMPILE_PROGRESS_H
#define ROOFLINE_TOOLS_COMPILE_PROGRESS_H

#include "tools/compile/Compilation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <atomic>

namespace roofline {

/// Writes to standard error from any thread, over the line of progress.
void say(const llvm::Twine &Text);

/// "[3/20] k.cu" on a terminal, for as long as it lives.
class ProgressLine {
public:
  explicit ProgressLine(size_t Total);
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine();

  void show(llvm::StringRef File) const;
  void advance() { ++Done; }

private:
  size_t Total;
  std::atomic<size_t> Done = 0;
  bool IsShown;
};

/// Calls \p Work for each job's place, in threads that have ended when it
/// returns. With no \p Threads, on all cores.
void forEachJob(llvm::ArrayRef<Compilation> Jobs, unsigned Threads,
                llvm::function_ref<void(size_t)> Work);

} // namespace roofline

#endif
