#include "engine/Isolation.h"

#include "support/Fork.h"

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

[[noreturn]] static void runChild(function_ref<void(SendMessage)> Job, int Pipe,
                                  unsigned SilenceSeconds) {
  detachFromCompiler();
  // The most that glibc allows. A long kernel frees very many small blocks, and
  // merging them in a large heap takes a tenth of its time.
  constexpr int LargestUnmerged = 160;
  mallopt(M_MXFAST, LargestUnmerged);
  raw_fd_ostream Out(Pipe, false, true);
  // By processor time, so that a busy machine gives the same answers. The alarm
  // is for a job that is stuck without using any.
  auto RestartTimers = [&] {
    constexpr unsigned Slowest = 30;
    itimerval Limit{{}, {SilenceSeconds, 0}};
    setitimer(ITIMER_PROF, &Limit, nullptr);
    alarm(SilenceSeconds * Slowest);
  };
  auto Send = [&](StringRef Message) {
    Out << Message << '\0';
    RestartTimers();
  };
  RestartTimers();
  // Values are worked out by recursion along chains of instructions.
  constexpr std::optional<unsigned> StackBytes = 512U << 20;
  llvm::thread(StackBytes, [&] { Job(Send); }).join();
  Send("");
  _exit(0);
}

IsolatedResult runIsolated(function_ref<void(SendMessage)> Job,
                           unsigned SilenceSeconds) {
  std::array<int, 2> Pipe{};
  if (pipe2(Pipe.data(), O_CLOEXEC) != 0)
    return {{}, "no pipe: " + sys::StrError()};
  pid_t Child = forkChild();
  if (Child == 0)
    runChild(Job, Pipe[1], SilenceSeconds);
  IsolatedResult Result;
  if (Child < 0)
    Result.Failure = "no process: " + sys::StrError();
  close(Pipe[1]);
  SmallString<0> Received;
  consumeError(sys::fs::readNativeFileToEOF(Pipe[0], Received));
  close(Pipe[0]);
  if (Child < 0)
    return Result;

  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  for (StringRef Rest = Received; Rest.contains('\0');) {
    auto [Message, After] = Rest.split('\0');
    if (Message.empty())
      return Result;
    Result.Messages.push_back(Message.str());
    Rest = After;
  }
  Result.Failure =
      WIFSIGNALED(Status) && is_contained({SIGPROF, SIGALRM}, WTERMSIG(Status))
          ? "no progress in " + utostr(SilenceSeconds) + " s"
          : causeOfDeath(Status);
  return Result;
}

} // namespace roofline
