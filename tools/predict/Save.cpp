#include "tools/predict/Save.h"

#include "model/settings/SavedLaunches.h"
#include "model/settings/Settings.h"
#include "support/Output.h"
#include "tools/compile/Sources.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

Error saveLaunches(RecordedShapes Launches, ArrayRef<Compilation> Sources) {
  if (Launches.empty())
    return inputError("there is nothing to save: no launch of the project's "
                      "own kernels was counted");
  StringRef Folder = sys::path::parent_path(Sources[0].File);
  for (const Compilation &Job : Sources)
    while (!isUnder(Job.File, Folder))
      Folder = sys::path::parent_path(Folder);
  size_t Kernels = Launches.size();
  std::optional<std::string> Path = findSettings(Folder, SavedLaunchesFile);
  if (Path) {
    std::vector<Note> Problems;
    Launches.merge(readSavedLaunches(*Path, Problems));
    if (!Problems.empty())
      return inputError(Problems[0].Message + "; the file is left alone",
                        Problems[0].Where);
  } else {
    std::optional<std::string> Settings = findSettings(Folder);
    Path = ((Settings ? sys::path::parent_path(*Settings) : Folder) + "/" +
            SavedLaunchesFile)
               .str();
  }
  if (Error Wrong = writeFile(*Path, savedLaunchesText(Launches)))
    return Wrong;
  errs() << "Wrote the launches of " << Kernels << " kernel"
         << (Kernels == 1 ? "" : "s") << " to " << *Path << '\n';
  return Error::success();
}

} // namespace roofline
