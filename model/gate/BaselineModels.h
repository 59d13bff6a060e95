#ifndef ROOFLINE_MODEL_GATE_BASELINEMODELS_H
#define ROOFLINE_MODEL_GATE_BASELINEMODELS_H

#include "model/gate/Baseline.h"

namespace roofline {

/// The models of counting that made a baseline's records, and what the gate may
/// therefore compare with today's figures.
class BaselineModels {
public:
  /// With \p IsReplaced, the baseline is being updated, and all is comparable.
  BaselineModels(const BaselineFile &Stored, bool IsReplaced)
      : Stored(Stored), IsReplaced(IsReplaced) {}

  void selectGpu(llvm::StringRef GpuName);
  /// Those that may have left a kernel of \p File out of the baseline.
  std::set<int> modelsOf(llvm::StringRef File) const;
  /// Notes that the run has met \p Models. True if some are not today's.
  bool noteModels(std::set<int> Models);
  bool isComparable(const std::set<int> &Models, llvm::StringRef Subject,
                    bool IsKernelEdited) const;
  /// What was not compared and what to do, if the run has met another model.
  std::optional<std::string> explain() const;

private:
  std::string describeUncompared() const;

  const BaselineFile &Stored;
  bool IsReplaced;
  /// Of the kernels on the selected GPU; those of all files are under "".
  std::map<llvm::StringRef, std::set<int>> ModelsByFile;
  std::set<int> OtherModels;
};

} // namespace roofline

#endif
