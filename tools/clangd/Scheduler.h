#ifndef ROOFLINE_TOOLS_CLANGD_SCHEDULER_H
#define ROOFLINE_TOOLS_CLANGD_SCHEDULER_H

#include "tools/clangd/Analyzer.h"

#include <mutex>
#include <thread>

namespace roofline {

/// Decides when each open document is analysed, on a thread of its own.
class Scheduler {
public:
  using Clock = std::chrono::steady_clock;

  /// \p Deliver is called on that thread.
  Scheduler(BuildOptions Options, std::function<void(Outcome)> Deliver);
  Scheduler(const Scheduler &) = delete;
  Scheduler &operator=(const Scheduler &) = delete;
  ~Scheduler();

  /// \p FilesCame if one was opened or saved.
  void update(Documents Open, bool FilesCame);

private:
  struct Entry {
    Analyzer Work;
    std::optional<Clock::time_point> DueAt;
  };

  bool takeNews();
  void findStale();
  void startDue();
  void waitForWork();
  void wake() const;

  std::mutex Guard;
  std::optional<Documents> News;
  bool HasNewFiles = false, IsClosing = false;
  int Bell;

  Workspace Shared;
  std::map<std::string, Entry> Entries;
  std::thread Loop;
};

} // namespace roofline

#endif
