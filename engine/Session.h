#ifndef ROOFLINE_ENGINE_SESSION_H
#define ROOFLINE_ENGINE_SESSION_H

#include "engine/FileModel.h"
#include "engine/Question.h"

namespace roofline {

/// One question with the settings that are in force for its file.
class Session {
public:
  Session(const Setup &For, const Question &Asked);

  /// False if the choice of GPU was wrong.
  bool hasGpu() const { return On.has_value(); }
  /// Empty unless the user named a GPU.
  llvm::StringRef chosenArch() const;

  bool selects(const KernelReport &Kernel) const;
  /// The report before any kernel: the GPU, and what is wrong with the settings
  /// and the file.
  Report opening(const FileModel &File) const;
  /// For one kernel. \p Build is not called if the answer needs no counting.
  Answer answer(const FileModel &File, const SourceKernel &Kernel,
                llvm::function_ref<std::shared_ptr<const KernelModel>()> Build);

private:
  KernelSettings settingsOf(const SourceKernel &Kernel) const;
  std::vector<LaunchPlan> plans(const FileModel &File,
                                const SourceKernel &Kernel,
                                const KernelSettings &Settings) const;
  /// Calls \p Use once for each launch that \p Plans come to.
  void assessPlans(
      const KernelModel &Model, llvm::ArrayRef<LaunchPlan> Plans,
      std::vector<Note> &Problems,
      llvm::function_ref<void(const LaunchPlan &, LaunchReport)> Use) const;

  const Question &Asked;
  ProjectSettings Project;
  RecordedShapes Recorded;
  std::optional<Gpu> On;
  Report Base;
  /// For each kernel of the source, over all its instantiations.
  std::map<std::pair<Location, std::string>, size_t> LaunchesAssessed;
};

} // namespace roofline

#endif
