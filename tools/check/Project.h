#ifndef ROOFLINE_TOOLS_CHECK_PROJECT_H
#define ROOFLINE_TOOLS_CHECK_PROJECT_H

#include "model/gate/Baseline.h"
#include "model/settings/Settings.h"
#include "tools/check/Check.h"
#include "tools/compile/Compilation.h"

namespace roofline {

/// What is checked, and against what.
struct Project {
  /// \p Sources are all of its files, whichever of them this run takes.
  static llvm::Expected<Project> open(const CheckOptions &Options,
                                      llvm::ArrayRef<Compilation> Sources);

  /// From the root, so that it is the same in every checkout.
  std::string relative(llvm::StringRef Path) const;
  /// Likewise for every place in a report, and in its problems' messages.
  void relativize(Report &R) const;
  /// Those that apply to a file, which is given from the root.
  ProjectSettings settingsOf(const std::string &File) const;

  /// Whether the settings leave a file out.
  bool excludes(llvm::StringRef Path) const;

  /// The git work tree, or else the folder that holds the sources.
  std::string Root;
  /// Where compile_commands.json really is; empty with no build.
  std::string BuildFolder;
  /// Empty if there are none.
  std::string SettingsPath;
  /// Whether they were named, so that no others apply.
  bool HasOwnSettings = false;
  ProjectSettings Settings;
  std::string BaselinePath;
  /// Missing if there is no such file.
  std::optional<Baseline> Before;
  BaselineFlags FlagsBefore;
  int ModelBefore = CurrentModel;
};

} // namespace roofline

#endif
