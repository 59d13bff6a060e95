#include "plugin/editor/ForkServer.h"

#include "engine/Isolation.h"
#include "support/Fork.h"
#include "support/Output.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace roofline {

static void send(int To, StringRef Text) {
  // Nobody is left to answer.
  if (writeAll(To, Text))
    _exit(0);
}

std::string ForkServer::nextLine() {
  std::optional<std::string> Line = std::exchange(Waiting, std::nullopt);
  if (!Line)
    Line = Input.next();
  for (; !Line; Line = Input.next())
    if (!Input.readMore())
      _exit(0);
  return *Line;
}

WorkerStart ForkServer::readStart() {
  Expected<WorkerStart> Start = json::parse<WorkerStart>(nextLine());
  if (!Start)
    finish({WorkerReply::Crashed, 0, llvm::toString(Start.takeError())});
  return *Start;
}

/// Passes on the copy's reply, unless the editor speaks first.
void ForkServer::relay(int Copy, int Pipe) {
  LineReader Result(Pipe);
  std::array<pollfd, 2> Watched{{{STDIN_FILENO, POLLIN}, {Pipe, POLLIN}}};
  std::optional<std::string> Reply;
  bool IsCancelled = (Waiting = Input.next()).has_value();
  while (!IsCancelled && !Reply) {
    sys::RetryAfterSignal(-1, poll, Watched.data(), Watched.size(), -1);
    IsCancelled = Watched[0].revents != 0;
    if (!IsCancelled && !Result.readMore())
      break;
    Reply = Result.next();
  }
  if (Reply)
    send(Output, *Reply + "\n");
  kill(Copy, SIGKILL);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Copy, &Status, 0);
  if (!Reply && !IsCancelled)
    send(Output,
         lineOf(WorkerReply{WorkerReply::Crashed, Id, causeOfDeath(Status)}));
}

WorkerRequest ForkServer::serve(const WorkerReply &Ready,
                                function_ref<bool(StringRef)> Fits) {
  send(Output, lineOf(Ready));
  for (;;) {
    std::optional<WorkerRequest> Request =
        expectedToOptional(json::parse<WorkerRequest>(nextLine()));
    if (!Request)
      continue;
    Id = Request->Id;
    if (!Fits(Request->Text))
      finish({WorkerReply::Outdated});
    std::array<int, 2> Pipe{};
    pid_t Copy = pipe2(Pipe.data(), O_CLOEXEC) == 0 ? forkChild() : -1;
    if (Copy < 0)
      finish({WorkerReply::Crashed, Id, "no process: " + sys::StrError()});
    if (Copy == 0) {
      detachFromCompiler();
      Output = Pipe[1];
      return *Request;
    }
    close(Pipe[1]);
    relay(Copy, Pipe[0]);
    close(Pipe[0]);
  }
}

void ForkServer::finish(WorkerReply Reply) const {
  Reply.Id = Id;
  send(Output, lineOf(Reply));
  _exit(0);
}

} // namespace roofline
