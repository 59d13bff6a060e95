#include "tools/clangd/Scheduler.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace roofline {

/// Cancelling is cheap, so the pause after an edit can be short. A changed
/// header costs each of its users a new preamble, so they wait longer.
constexpr auto AfterEdit = 30ms, AfterHeader = 300ms, LookEvery = 250ms;
/// Each holds the parsed headers of a file.
constexpr size_t MostWorkers = 4;

Scheduler::Scheduler(BuildOptions Options, std::function<void(Outcome)> Deliver)
    : Bell(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)), Shared(std::move(Options)) {
  Shared.Deliver = std::move(Deliver);
  Loop = std::thread([this] {
    for (Clock::time_point NextLook; takeNews(); waitForWork()) {
      if (Clock::now() >= NextLook) {
        findStale();
        NextLook = Clock::now() + LookEvery;
      }
      startDue();
    }
  });
}

Scheduler::~Scheduler() {
  {
    std::lock_guard Turn(Guard);
    IsClosing = true;
  }
  wake();
  Loop.join();
  close(Bell);
}

void Scheduler::wake() const { eventfd_write(Bell, 1); }

void Scheduler::update(Documents Open, bool FilesCame) {
  std::lock_guard Turn(Guard);
  News = std::move(Open);
  HasNewFiles |= FilesCame;
  wake();
}

/// False once it is time to stop.
bool Scheduler::takeNews() {
  std::unique_lock Turn(Guard);
  if (IsClosing || !News)
    return !IsClosing;
  Shared.Open = *std::exchange(News, std::nullopt);
  bool FilesCame = std::exchange(HasNewFiles, false);
  Turn.unlock();

  std::erase_if(Entries, [&](const auto &Each) {
    return !Shared.Open.contains(Each.first);
  });
  Clock::time_point Now = Clock::now();
  for (const auto &[Path, File] : Shared.Open) {
    Entry &Each =
        Entries.try_emplace(Path, Entry{Analyzer(Shared)}).first->second;
    if (Each.Work.document() != File) {
      Each.Work.edit(File);
      Each.DueAt = Now + AfterEdit;
    } else if (FilesCame && Each.Work.awaitsFiles()) {
      Each.Work.dropWorker();
      Each.DueAt = Now + AfterHeader;
    }
  }
  return true;
}

void Scheduler::findStale() {
  for (Entry &Each : make_second_range(Entries))
    if (Each.Work.dropIfStale())
      Each.DueAt = Clock::now() + AfterHeader;
}

void Scheduler::startDue() {
  auto ByRecency = to_vector(make_pointer_range(make_second_range(Entries)));
  sort(ByRecency, [](const Entry *A, const Entry *B) {
    return A->Work.document()->Serial > B->Work.document()->Serial;
  });
  size_t MostRunning = std::clamp<size_t>(
      std::thread::hardware_concurrency() / 2, 1, MostWorkers);
  size_t Running = count_if(
      ByRecency, [](const Entry *Each) { return Each->Work.isRunning(); });
  size_t Workers = 0;
  for (Entry *Each : ByRecency) {
    // The document in hand waits for no other.
    if (Each->DueAt && *Each->DueAt <= Clock::now() &&
        (Running < MostRunning || Each == ByRecency[0])) {
      Each->DueAt.reset();
      Running -= Each->Work.isRunning();
      Each->Work.dropIfStale();
      Each->Work.start();
      Running += Each->Work.isRunning();
    }
    Workers += Each->Work.hasWorker();
    if (Workers > MostWorkers && !Each->Work.isRunning())
      Each->Work.dropWorker();
  }
}

void Scheduler::waitForWork() {
  Clock::time_point Now = Clock::now();
  Clock::duration Longest = LookEvery;
  std::vector<pollfd> Watched;
  for (const Entry &Each : make_second_range(Entries)) {
    append_range(Watched, Each.Work.watched());
    // One that is overdue waits for a worker's reply, or has only just fallen
    // due.
    if (Each.DueAt)
      Longest = std::min<Clock::duration>(
          Longest, *Each.DueAt > Now ? *Each.DueAt - Now : AfterEdit);
  }
  Watched.push_back({Bell, POLLIN});
  poll(Watched.data(), Watched.size(),
       std::chrono::ceil<std::chrono::milliseconds>(Longest).count());
  eventfd_t Rings = 0;
  eventfd_read(Bell, &Rings);
  for (auto [Index, Each] : enumerate(make_second_range(Entries)))
    Each.Work.proceed(ArrayRef(Watched).slice(2 * Index, 2));
}

} // namespace roofline
