#include "engine/Isolation.h"

#include "support/Archive.h"
#include "support/Fork.h"
#include "support/Output.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace roofline {

void detachFromCompiler() {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    (void)signal(Signal, SIG_DFL);
  auto Quit = [](void *, const char *, bool) { _exit(1); };
  remove_fatal_error_handler();
  install_fatal_error_handler(Quit);
  remove_bad_alloc_error_handler();
  install_bad_alloc_error_handler(Quit);

  constexpr rlim_t MaxMemory = rlim_t{8} << 30;
  rlimit NoCore{0, 0}, Memory{MaxMemory, MaxMemory};
  setrlimit(RLIMIT_CORE, &NoCore);
  setrlimit(RLIMIT_DATA, &Memory);
  int Nowhere = open("/dev/null", O_WRONLY);
  dup2(Nowhere, STDOUT_FILENO);
  dup2(Nowhere, STDERR_FILENO);
}

std::string causeOfDeath(int Status) {
  return WIFSIGNALED(Status) ? strsignal(WTERMSIG(Status))
                             : "an internal error";
}

void runOnLargeStack(function_ref<void()> Job) {
  constexpr std::optional<unsigned> StackBytes = 512U << 20;
  llvm::thread(StackBytes, [&] { Job(); }).join();
}

static void sendMessage(int Pipe, StringRef Message) {
  if (writeAll(Pipe, encode(Message)))
    _exit(1);
}

/// Nothing if \p Received does not start with a whole one.
static std::optional<StringRef> takeMessage(StringRef &Received) {
  std::optional<size_t> Size =
      decode<size_t>(Received.take_front(sizeof(size_t)));
  if (!Size || *Size > Received.size() - sizeof(size_t))
    return std::nullopt;
  StringRef Message = Received.substr(sizeof(size_t), *Size);
  Received = Received.substr(sizeof(size_t) + *Size);
  return Message;
}

namespace {
/// A forked process, and the pipe that it writes to.
struct Child {
  /// \p Body gets the other end.
  static Expected<Child> start(function_ref<void(int)> Body) {
    std::array<int, 2> Ends{};
    if (pipe2(Ends.data(), O_CLOEXEC) != 0)
      return createStringError("no pipe: " + sys::StrError());
    pid_t Process = forkChild();
    if (Process == 0) {
      Body(Ends[1]);
      _exit(0);
    }
    std::string Failure = sys::StrError();
    close(Ends[1]);
    if (Process > 0)
      return Child{Process, Ends[0]};
    close(Ends[0]);
    return createStringError("no process: " + Failure);
  }

  /// Reads all that it writes, and returns its status.
  int finish(SmallVectorImpl<char> &Received) const {
    consumeError(sys::fs::readNativeFileToEOF(Pipe, Received));
    close(Pipe);
    int Status = 0;
    sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
    return Status;
  }

  pid_t Process;
  int Pipe;
};
} // namespace

static void runChild(function_ref<void(SendMessage)> Job, int Pipe,
                     unsigned SilenceSeconds) {
  detachFromCompiler();
  // The most that glibc allows. A long kernel frees very many small blocks, and
  // merging them in a large heap takes a tenth of its time.
  constexpr int LargestUnmerged = 160;
  mallopt(M_MXFAST, LargestUnmerged);
  // The job's thread has a new heap, which would grow a page at a time.
  constexpr int HeapStep = 4 << 20;
  mallopt(M_TOP_PAD, HeapStep);
  mallopt(M_MMAP_THRESHOLD, HeapStep);
  // By processor time, so that a busy machine gives the same answers. The alarm
  // is for a job that is stuck without using any.
  auto RestartTimers = [&] {
    constexpr unsigned Slowest = 30;
    itimerval Limit{{}, {SilenceSeconds, 0}};
    setitimer(ITIMER_PROF, &Limit, nullptr);
    alarm(SilenceSeconds * Slowest);
  };
  auto Send = [&](StringRef Message) {
    sendMessage(Pipe, Message);
    RestartTimers();
  };
  RestartTimers();
  runOnLargeStack([&] { Job(Send); });
  Send("");
}

IsolatedResult runIsolated(function_ref<void(SendMessage)> Job,
                           unsigned SilenceSeconds) {
  Expected<Child> Started =
      Child::start([&](int Pipe) { runChild(Job, Pipe, SilenceSeconds); });
  if (!Started)
    return {{}, llvm::toString(Started.takeError())};
  SmallString<0> Received;
  int Status = Started->finish(Received);
  IsolatedResult Result;
  StringRef Rest = Received;
  while (std::optional<StringRef> Message = takeMessage(Rest)) {
    if (Message->empty())
      return Result;
    Result.Messages.push_back(Message->str());
  }
  Result.Failure =
      WIFSIGNALED(Status) && is_contained({SIGPROF, SIGALRM}, WTERMSIG(Status))
          ? "no progress in " + utostr(SilenceSeconds) + " s"
          : causeOfDeath(Status);
  return Result;
}

void forkEach(size_t Count, unsigned Width,
              function_ref<std::string(size_t)> Job,
              function_ref<void(size_t, Expected<std::string>)> Done) {
  std::vector<std::pair<size_t, Child>> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Width) {
      size_t Index = Next++;
      if (Expected<Child> Started =
              Child::start([&](int Pipe) { sendMessage(Pipe, Job(Index)); }))
        Running.emplace_back(Index, *Started);
      else
        Done(Index, Started.takeError());
      continue;
    }
    // A process writes only when its work is over.
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Child &Each : make_second_range(Running))
      Pipes.push_back({Each.Pipe, POLLIN});
    sys::RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), -1);
    for (size_t At = Pipes.size(); At-- > 0;) {
      if (Pipes[At].revents == 0)
        continue;
      auto [Index, Ended] = Running[At];
      Running.erase(Running.begin() + At);
      SmallString<0> Received;
      int Status = Ended.finish(Received);
      if (StringRef Rest = Received; auto Message = takeMessage(Rest))
        Done(Index, Message->str());
      else
        Done(Index, createStringError(causeOfDeath(Status)));
    }
  }
}

} // namespace roofline
