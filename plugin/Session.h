#ifndef ROOFLINE_ENGINE_SESSION_H
#define ROOFLINE_ENGINE_SESSION_H

#include "plugin/Options.h"
#include "plugin/RecordedLaunches.h"

namespace roofline {

/// The settings in force for one file, and their use on its kernels.
class Session {
public:
  Session(const Options &Flags, llvm::StringRef MainFile, llvm::StringRef Arch);

  /// Null if the choice of GPU was wrong.
  const Gpu *gpu() const { return Target ? &*Target : nullptr; }
  /// Empty unless the user named a GPU.
  llvm::StringRef chosenArch() const;

  bool selects(const KernelReport &Kernel) const;
  /// The report before any kernel: the GPU, and what is wrong with the
  /// settings.
  Report opening(llvm::ArrayRef<SourceKernel> Kernels) const;
  /// The report of one kernel; if only warnings are shown, as much as they
  /// need.
  Report analyze(SourceKernel Kernel, Normalizer &Cleaner, const Gpu &On);

private:
  void assessPlans(const KernelModel &Model, llvm::ArrayRef<LaunchPlan> Plans,
                   const Gpu &On, Report &Into) const;
  KernelSettings settingsOf(const SourceKernel &Kernel) const;
  std::vector<LaunchPlan> plans(const SourceKernel &Kernel,
                                const KernelSettings &Settings) const;

  const Options &Flags;
  ProjectSettings Project;
  std::optional<Gpu> Target;
  Report Base;
  std::optional<RecordedLaunches> Recorded, Pins;
  /// For each kernel of the source, over all its instantiations.
  std::map<std::pair<Location, std::string>, size_t> LaunchesAssessed;
};

} // namespace roofline

#endif
