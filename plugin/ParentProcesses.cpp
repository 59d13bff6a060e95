#include "plugin/ParentProcesses.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace roofline {

static std::string readAbout(int Process, StringRef What) {
  auto Text =
      MemoryBuffer::getFileAsStream("/proc/" + Twine(Process) + "/" + What);
  return Text ? (*Text)->getBuffer().str() : "";
}

std::string parentCommand() { return readAbout(getppid(), "cmdline"); }

std::string ownCommand() { return readAbout(getpid(), "cmdline"); }

std::string compilerCacheAbove() {
  // The driver, and a wrapper script, may lie between.
  constexpr int MostLevels = 3;
  int Process = getppid();
  for (int Level = 0; Level < MostLevels; ++Level) {
    // By its file, since ccache is often linked under the compiler's name.
    SmallString<256> Program;
    if (!sys::fs::real_path("/proc/" + Twine(Process) + "/exe", Program))
      if (StringRef Name = sys::path::filename(Program);
          Name == "ccache" || Name == "sccache")
        return Name.str();
    std::string Status = readAbout(Process, "status");
    if (StringRef Parent = StringRef(Status).split("PPid:").second.ltrim();
        Parent.consumeInteger(10, Process))
      break;
  }
  return "";
}

} // namespace roofline
