#include "tools/compile/Progress.h"

#include "tools/Table.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/raw_ostream.h"

#include <mutex>

using namespace llvm;

namespace roofline {

void say(const Twine &Text) {
  constexpr StringRef ClearLine = "\r\x1b[K";
  static std::mutex OneAtATime;
  std::lock_guard Turn(OneAtATime);
  errs() << (errs().is_displayed() ? ClearLine : "") << Text;
}

ProgressLine::ProgressLine(size_t Total)
    : Total(Total), IsShown(Total > 1 && errs().is_displayed()) {}

ProgressLine::~ProgressLine() {
  if (IsShown)
    say("");
}

void ProgressLine::show(StringRef File) const {
  constexpr size_t LongestName = 60;
  if (IsShown)
    say("[" + Twine(Done.load()) + "/" + Twine(Total) + "] " +
        printable(sys::path::filename(File).take_front(LongestName)));
}

void forEachJob(ArrayRef<Compilation> Jobs, unsigned Threads,
                function_ref<void(size_t)> Work) {
  ProgressLine Line(Jobs.size());
  DefaultThreadPool Pool(hardware_concurrency(Threads));
  for (size_t Index = 0; Index < Jobs.size(); ++Index)
    Pool.async([&, Index] {
      Line.show(Jobs[Index].File);
      Work(Index);
      Line.advance();
    });
  Pool.wait();
}

} // namespace roofline
