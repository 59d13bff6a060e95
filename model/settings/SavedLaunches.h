#ifndef ROOFLINE_MODEL_SETTINGS_SAVEDLAUNCHES_H
#define ROOFLINE_MODEL_SETTINGS_SAVEDLAUNCHES_H

// The launches that `roofline predict --save` keeps beside a project's
// settings, so that every question is asked at the program's real sizes.

#include "model/report/Report.h"

namespace roofline {

inline constexpr const char *SavedLaunchesFile = ".roofline-launches.yaml";

/// Reads what it can; each bad entry is left out and becomes a problem.
RecordedShapes readSavedLaunches(llvm::StringRef Path,
                                 std::vector<Note> &Problems);
std::string savedLaunchesText(const RecordedShapes &All);

} // namespace roofline

#endif
