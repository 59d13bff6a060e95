#ifndef ROOFLINE_MODEL_SETTINGS_SETTINGS_H
#define ROOFLINE_MODEL_SETTINGS_SETTINGS_H

// model/settings reads what users say of their kernels: `.roofline.yaml` here,
// and `// roofline:` comments in Annotation.h. Both give KernelSettings, and a
// comment outweighs the file.
//
//   ProjectSettings Project = settingsFor("src/k.cu", "", Problems);
//   KernelSettings Saxpy = Comment.ForKernel.over(Project.Kernels["saxpy"]);
//   Expected<Gpu> On = chooseGpu(Project, "", {}, "sm_90");

#include "model/report/Report.h"

namespace roofline {

/// Limits on a kernel's launches; the intensity and the bytes are at DRAM.
struct KernelBudget {
  std::optional<double> LeastIntensity, MostBytes;
  Location Where;
};

/// What the user says of one kernel, in comments or in the settings file.
struct KernelSettings {
  std::optional<Boundedness> Expected;
  Location ExpectedAt;
  std::map<std::string, Suppression> IgnoredRules;
  std::vector<LaunchShape> Shapes;
  /// By the shape's name; an empty one stands for every launch.
  std::map<std::string, KernelBudget> Budgets;
  /// In the settings file.
  Location Where;

  llvm::Error expect(llvm::StringRef Bound, const Location &At);
  llvm::Error ignore(llvm::StringRef Rule, llvm::StringRef Reason,
                     const Location &At);
  /// These settings, with what they lack taken from \p Weaker.
  KernelSettings over(const KernelSettings &Weaker) const;
};

/// For `roofline check`.
struct GateSettings {
  std::string BaselinePath;
  /// The share by which a figure may rise.
  double Tolerance = 0.05;
  bool FailsNewMemoryBound = false;
  /// Files and folders, as absolute paths.
  std::vector<std::string> Excluded;
};

/// The contents of `.roofline.yaml`.
struct ProjectSettings {
  std::string GpuName;
  Location GpuNameAt;
  std::vector<std::string> GpuFiles;
  std::set<std::string> DisabledRules;
  /// By unqualified or qualified name, or with template arguments.
  std::map<std::string, KernelSettings> Kernels;
  /// Host variables and arguments, for all kernels.
  LaunchShape Common;
  GateSettings Gate;
  /// Those that it was read from, the nearest first.
  std::vector<std::string> Files;
};

/// "5%" or "0.05".
llvm::Expected<double> parseTolerance(llvm::StringRef Text);

/// The nearest file of this name in \p Directory or above it.
std::optional<std::string>
findSettings(llvm::StringRef Directory,
             llvm::StringRef Name = ".roofline.yaml");

/// Reads what it can; each bad entry is left out and becomes a problem. With
/// \p Inherits, the files in the folders above give what this one lacks.
ProjectSettings readSettings(llvm::StringRef Path, bool Inherits,
                             std::vector<Note> &Problems);

/// Those of \p ConfigPath, or if that is empty, the nearest to \p Source.
ProjectSettings settingsFor(llvm::StringRef Source, llvm::StringRef ConfigPath,
                            std::vector<Note> &Problems);

/// The GPU of this name, or else of the settings, or else the usual one for
/// \p Arch. \p Files come after those of the settings.
llvm::Expected<Gpu> chooseGpu(const ProjectSettings &Project,
                              llvm::StringRef Name,
                              llvm::ArrayRef<std::string> Files,
                              llvm::StringRef Arch);

} // namespace roofline

#endif
