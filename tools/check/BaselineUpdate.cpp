#include "tools/check/BaselineUpdate.h"

#include "model/gate/UpdatedBaseline.h"
#include "support/Output.h"
#include "tools/check/Survey.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace roofline {

static Error rewrite(const Survey &Whole, const Project &In) {
  BaselineFile Stored;
  if (auto Text = MemoryBuffer::getFile(In.BaselinePath)) {
    if (Error Wrong = parseBaseline((*Text)->getBuffer(), In.BaselinePath)
                          .moveInto(Stored))
      return Wrong;
  } else if (Text.getError() != std::errc::no_such_file_or_directory) {
    return inputError("cannot read the baseline '" + In.BaselinePath +
                      "': " + Text.getError().message());
  }
  SurveyCoverage Covers(Whole.Scope, In.Root);
  Stored.Model = CurrentModel;
  Stored.Kernels = updatedBaseline(Whole, Stored.Kernels, Covers);
  for (const auto &OnGpu : Whole.Gpus) {
    auto &Digests = Stored.Flags[OnGpu.GpuName];
    std::erase_if(Digests, [&](const auto &Old) { return Covers(Old.first); });
    for (auto [File, Digest] : zip(Whole.Scope.Files, Whole.Scope.FlagDigests))
      if (!Digest.empty())
        Digests[File] = Digest;
  }
  return writeFile(In.BaselinePath, printBaseline(std::move(Stored)));
}

Error updateBaseline(const Survey &Whole, const Project &In) {
  // The file itself is replaced, and a lock file would be litter.
  int Folder = open(sys::path::parent_path(In.BaselinePath).str().c_str(),
                    O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  sys::RetryAfterSignal(-1, ::flock, Folder, LOCK_EX);
  Error Outcome = rewrite(Whole, In);
  if (Folder >= 0)
    close(Folder);
  return Outcome;
}

} // namespace roofline
