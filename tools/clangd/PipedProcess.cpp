#include "tools/clangd/PipedProcess.h"

#include "support/Input.h"
#include "support/Output.h"
#include "support/Process.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace roofline {

Expected<std::unique_ptr<PipedProcess>>
PipedProcess::start(ArrayRef<std::string> Words) {
  std::array<int, 2> In{-1, -1}, Out{-1, -1};
  Expected<int> Id =
      pipe2(In.data(), O_CLOEXEC) == 0 && pipe2(Out.data(), O_CLOEXEC) == 0
          ? spawn(Words, {In[0], Out[1], -1})
          : inputError("cannot start '" + Words[0] + "': " + sys::StrError());
  std::unique_ptr<PipedProcess> Started(new PipedProcess);
  Started->Input = In[1];
  Started->Output = Out[0];
  close(In[0]);
  close(Out[1]);
  if (!Id)
    return Id.takeError();
  Started->Id = *Id;
  return Started;
}

PipedProcess::~PipedProcess() {
  closeInput();
  close(Output);
  if (Id > 0 && kill(Id, SIGKILL) == 0)
    wait();
}

void writeIgnoringFailure(int Descriptor, StringRef Text) {
  if (Descriptor >= 0)
    std::ignore = writeAll(Descriptor, Text);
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

int PipedProcess::wait() { return waitFor(std::exchange(Id, 0)); }

} // namespace roofline
