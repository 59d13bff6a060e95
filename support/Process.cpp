#include "support/Process.h"

#include "support/Fork.h"
#include "support/Input.h"
#include "support/Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

#include <fcntl.h>
#include <poll.h>
#include <set>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>

using namespace llvm;

namespace roofline {

TemporaryFile::~TemporaryFile() {
  if (Descriptor >= 0)
    close(Descriptor);
}

Error TemporaryFile::create(StringRef Kind) {
  Descriptor = memfd_create(("roofline." + Kind).str().c_str(), MFD_CLOEXEC);
  SmallString<32> Folder;
  if (std::error_code Failure =
          Descriptor < 0 ? errnoAsErrorCode()
                         : sys::fs::real_path("/proc/self/fd", Folder))
    return inputError("cannot create a temporary file: " + Failure.message());
  Path = (Folder + "/" + Twine(Descriptor)).str();
  return Error::success();
}

Error TemporaryFile::write(StringRef Kind,
                           function_ref<void(raw_ostream &)> Write) {
  if (Error Wrong = create(Kind))
    return Wrong;
  std::string Text;
  raw_string_ostream Out(Text);
  Write(Out);
  if (std::error_code Failure = writeAll(Descriptor, Text))
    return inputError("cannot write a temporary file: " + Failure.message());
  return Error::success();
}

std::string TemporaryFile::contents() const {
  auto Text = MemoryBuffer::getFile(Path);
  return Text ? (*Text)->getBuffer().str() : "";
}

namespace {
struct Pipe {
  Pipe() = default;
  Pipe(const Pipe &) = delete;
  Pipe &operator=(const Pipe &) = delete;
  ~Pipe() {
    closeWriter();
    if (reader() >= 0)
      close(reader());
  }

  bool open() { return pipe2(Ends.data(), O_CLOEXEC) == 0; }
  int reader() const { return Ends[0]; }
  int writer() const { return Ends[1]; }
  void closeWriter() {
    if (writer() >= 0)
      close(std::exchange(Ends[1], -1));
  }

private:
  std::array<int, 2> Ends{-1, -1};
};
} // namespace

static Error cannotStart(StringRef Program, int Code) {
  return inputError("cannot start '" + Program + "': " + sys::StrError(Code));
}

Expected<int> spawn(ArrayRef<std::string> Words, std::array<int, 3> Streams) {
  std::vector<std::string> Copies = Words;
  std::vector<char *> Arguments(Words.size() + 1);
  transform(Copies, Arguments.begin(),
            [](std::string &Word) { return Word.data(); });
  // Carries errno back if exec fails, and is closed by one that succeeds.
  Pipe Failure;
  pid_t Child = Failure.open() ? forkChild() : -1;
  if (Child < 0)
    return cannotStart(Words[0], errno);
  int Code = 0;
  if (Child == 0) {
    for (auto [Number, Stream] : enumerate(Streams))
      if (Stream >= 0)
        dup2(Stream, static_cast<int>(Number));
    execv(Arguments[0], Arguments.data());
    Code = errno;
    std::ignore = write(Failure.writer(), &Code, sizeof Code);
    _exit(1);
  }
  Failure.closeWriter();
  if (sys::RetryAfterSignal(-1, read, Failure.reader(), &Code, sizeof Code) <=
      0)
    return Child;
  waitFor(Child);
  return cannotStart(Words[0], Code);
}

static int shellStatus(int Status) {
  constexpr int BySignal = 128;
  return WIFSIGNALED(Status) ? BySignal + WTERMSIG(Status)
                             : WEXITSTATUS(Status);
}

int waitFor(int Process) {
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  return shellStatus(Status);
}

Expected<ProgramResult> runCaptured(ArrayRef<std::string> Words, Capture What) {
  Pipe Input, Output, Errors;
  if (!Input.open() || !Output.open() ||
      (What == Capture::OutputAndErrors && !Errors.open()))
    return cannotStart(Words[0], errno);
  Expected<int> Child =
      spawn(Words, {Input.reader(), Output.writer(), Errors.writer()});
  if (!Child)
    return Child.takeError();
  for (Pipe *Each : {&Input, &Output, &Errors})
    Each->closeWriter();

  ProgramResult Result;
  std::array<pollfd, 2> Open{
      {{Output.reader(), POLLIN}, {Errors.reader(), POLLIN}}};
  std::array Texts{&Result.Output, &Result.Errors};
  std::vector<char> Chunk(size_t{1} << 16);
  while (Open[0].fd >= 0 || Open[1].fd >= 0) {
    sys::RetryAfterSignal(-1, poll, Open.data(), Open.size(), -1);
    for (auto [Stream, Text] : zip(Open, Texts)) {
      if (Stream.revents == 0)
        continue;
      size_t Size =
          expectedToOptional(sys::fs::readNativeFile(Stream.fd, Chunk))
              .value_or(0);
      Text->append(Chunk.data(), Size);
      if (Size == 0)
        Stream.fd = -1;
    }
  }
  Result.Status = waitFor(*Child);
  return Result;
}

/// Ends this process's children, and theirs as they fall to it. They get a
/// second to end by themselves.
static void endDescendants() {
  constexpr int PoliteRounds = 50;
  constexpr std::chrono::milliseconds Round(20);
  std::set<int> Asked;
  for (int Rounds = 0;; ++Rounds) {
    auto Children = MemoryBuffer::getFileAsStream("/proc/thread-self/children");
    if (!Children || (*Children)->getBufferSize() == 0)
      return;
    for (StringRef Word : split((*Children)->getBuffer(), ' '))
      if (int Child = 0; to_integer(Word, Child) &&
                         (Asked.insert(Child).second || Rounds >= PoliteRounds))
        kill(Child, Rounds < PoliteRounds ? SIGTERM : SIGKILL);
    std::this_thread::sleep_for(Round);
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
  }
}

// A process that is killed can do nothing, so one in between watches for that.
// A process group would be simpler, but would cost the program its terminal.
[[noreturn]] static void supervise(ArrayRef<std::string> Words, pid_t Parent) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  Expected<int> Child = spawn(Words);
  if (!Child) {
    WithColor::error(errs(), "roofline") << toString(Child.takeError()) << '\n';
    _exit(2);
  }
  sigset_t All;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, nullptr);
  for (; getppid() == Parent; sigwaitinfo(&All, nullptr))
    if (int Status = 0; waitpid(*Child, &Status, WNOHANG) == *Child)
      _exit(shellStatus(Status));
  endDescendants();
  _exit(1);
}

Expected<int> runSupervised(ArrayRef<std::string> Words) {
  pid_t Parent = getpid(), Supervisor = forkChild(SIGTERM);
  if (Supervisor < 0)
    return cannotStart(Words[0], errno);
  if (Supervisor == 0)
    supervise(Words, Parent);
  return waitFor(Supervisor);
}

Expected<int> runInterruptibly(ArrayRef<std::string> Words) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  Expected<int> Child = spawn(Words, {-1, STDERR_FILENO, -1});
  if (!Child)
    return Child;
  sigset_t Wanted, Before;
  sigemptyset(&Wanted);
  for (int Signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP})
    sigaddset(&Wanted, Signal);
  sigprocmask(SIG_BLOCK, &Wanted, &Before);
  // `timeout` sends its signal twice at once.
  constexpr std::chrono::milliseconds Echo(200);
  std::optional<std::chrono::steady_clock::time_point> Asked;
  int Status = 0;
  while (waitpid(*Child, &Status, WNOHANG) == 0)
    if (int Signal = sigwaitinfo(&Wanted, nullptr);
        Signal > 0 && Signal != SIGCHLD) {
      auto Now = std::chrono::steady_clock::now();
      if (!Asked || Now - *Asked > Echo)
        kill(*Child, std::exchange(Asked, Now) ? SIGKILL : Signal);
    }
  endDescendants();
  // One that came with the program's end was meant for it.
  for (timespec AtOnce{}; sigtimedwait(&Wanted, nullptr, &AtOnce) > 0;) {
  }
  sigprocmask(SIG_SETMASK, &Before, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  return shellStatus(Status);
}

Expected<std::string> outputOf(ArrayRef<std::string> Command) {
  ErrorOr<std::string> Program = sys::findProgramByName(Command[0]);
  if (!Program)
    return inputError("'" + Command[0] + "' is not on PATH");
  std::vector<std::string> Words = Command;
  Words[0] = *Program;
  Expected<ProgramResult> Run = runCaptured(Words);
  if (!Run)
    return Run.takeError();
  if (Run->Status == 0)
    return std::move(Run->Output);
  std::string Said = "\n" + Run->Output + Run->Errors;
  return inputError("'" + Command[0] +
                    "' failed: " + StringRef(Said).rtrim().rsplit('\n').second);
}

std::string shellCommand(ArrayRef<std::string> Words) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("_-+.,/:=@").contains(C);
  };
  return join(map_range(Words,
                        [&](const std::string &Word) {
                          return !Word.empty() && all_of(Word, IsPlain)
                                     ? Word
                                     : "'" + join(split(Word, '\''), "'\\''") +
                                           "'";
                        }),
              " ");
}

} // namespace roofline
