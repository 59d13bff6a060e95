#include "tools/clangd/PipedProcess.h"

#include "specs/Input.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace roofline {

Expected<std::unique_ptr<PipedProcess>>
PipedProcess::start(ArrayRef<std::string> Words) {
  std::array<int, 2> In{-1, -1}, Out{-1, -1};
  int Failure =
      pipe2(In.data(), O_CLOEXEC) == 0 && pipe2(Out.data(), O_CLOEXEC) == 0
          ? 0
          : errno;
  std::unique_ptr<PipedProcess> Started(new PipedProcess);
  Started->Input = In[1];
  Started->Output = Out[0];
  std::vector<std::string> Copies = Words;
  std::vector<char *> Arguments(Words.size() + 1);
  transform(Copies, Arguments.begin(),
            [](std::string &Word) { return Word.data(); });
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, In[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Out[1], STDOUT_FILENO);
  if (Failure == 0)
    Failure = posix_spawn(&Started->Id, Arguments[0], &Actions, nullptr,
                          Arguments.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  close(In[0]);
  close(Out[1]);
  if (Failure != 0)
    return inputError("cannot start '" + Words[0] +
                      "': " + sys::StrError(Failure));
  return Started;
}

PipedProcess::~PipedProcess() {
  closeInput();
  close(Output);
  if (Id > 0 && kill(Id, SIGKILL) == 0)
    wait();
}

void writeIgnoringFailure(int Descriptor, StringRef Text) {
  raw_fd_ostream Out(Descriptor, false, true);
  if (Descriptor >= 0)
    Out << Text;
  Out.clear_error();
}

void PipedProcess::write(StringRef Text) const {
  writeIgnoringFailure(Input, Text);
}

size_t PipedProcess::writeSome(StringRef Text) const {
  fcntl(Input, F_SETFL, O_NONBLOCK);
  ssize_t Written = ::write(Input, Text.begin(), Text.size());
  return Written >= 0 ? Written : errno == EPIPE ? Text.size() : 0;
}

void PipedProcess::closeInput() { close(std::exchange(Input, -1)); }

int PipedProcess::wait() {
  constexpr int BySignal = 128;
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, std::exchange(Id, 0), &Status, 0);
  return WIFSIGNALED(Status) ? BySignal + WTERMSIG(Status)
                             : WEXITSTATUS(Status);
}

} // namespace roofline
