#ifndef ROOFLINE_MODEL_SETTINGS_H
#define ROOFLINE_MODEL_SETTINGS_H

#include "model/Report.h"

namespace roofline {

/// What the user says of one kernel, in comments or in the settings file.
struct KernelSettings {
  std::optional<Boundedness> Expected;
  Location ExpectedAt;
  std::set<std::string> IgnoredRules;
  std::vector<LaunchShape> Shapes;

  llvm::Error expect(llvm::StringRef Bound, const Location &Where);
  llvm::Error ignore(llvm::StringRef Rule);
  /// These settings, with what they lack taken from \p Weaker.
  KernelSettings over(const KernelSettings &Weaker) const;
};

/// The contents of `.roofline.yaml`.
struct ProjectSettings {
  std::string GpuName;
  Location GpuNameAt;
  std::vector<std::string> GpuFiles;
  std::set<std::string> DisabledRules;
  /// By unqualified or qualified name, or with template arguments.
  std::map<std::string, KernelSettings> Kernels;
};

/// The nearest `.roofline.yaml` in \p Directory or above it.
std::optional<std::string> findSettings(llvm::StringRef Directory);

/// Reads what it can; each bad entry is left out and becomes a problem.
ProjectSettings readSettings(llvm::StringRef Path, std::vector<Note> &Problems);

} // namespace roofline

#endif
