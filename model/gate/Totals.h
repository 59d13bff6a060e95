#ifndef ROOFLINE_MODEL_GATE_TOTALS_H
#define ROOFLINE_MODEL_GATE_TOTALS_H

#include "model/gate/Regressions.h"

namespace roofline {

/// Adds up the launches of each host function, and of a recording. Kernel by
/// kernel, a fusion looks like a regression and a split like a gain; the sum
/// tells. It is only judged where launches have come or gone.
class Totals {
public:
  /// A launch of the baseline. \p Kernel is the same for its successor.
  void addOld(const void *Kernel, const std::string &File,
              const BaselineLaunch &Launch);

  struct NewLaunch {
    const KernelReport *Kernel;
    const LaunchReport *Launch;
    /// At the baseline's sizes; null if it could not be counted there.
    const LaunchReport *Compared;
    /// What it was in the baseline, if it was there.
    const BaselineLaunch *Before;
  };
  void addNew(const void *Kernel, const NewLaunch &Launch);

  struct Rise {
    const KernelReport *Kernel;
    Finding What;
    /// Why it may be no rise; empty if it is sure.
    std::string Doubt;
  };

  struct Outcome {
    /// The launches whose rise is made up for by others that have gone.
    std::set<const LaunchReport *> Repaid;
    std::vector<Rise> Rises;
    std::vector<Change> Changes;
  };

  Outcome judge(double Tolerance) const;

private:
  struct Term {
    const void *Kernel;
    std::string Branch;
    int64_t Loop, Copies;
    double Times;
    Figures Values;
    Dim3 Grid;
    /// Null in the baseline's terms.
    NewLaunch Now{};
  };

  struct Sum {
    std::vector<Term> Old, New;
  };

  class Comparison;

  /// The launches that run together, and whether their loops are as before.
  static std::pair<std::vector<Sum>, bool> partsOf(const Sum &Function);
  bool hasLeftAnother(const void *Kernel) const;

  /// By file and function. The kernels of a file that nothing launches have an
  /// empty function.
  std::map<std::pair<std::string, std::string>, Sum> Sums;
};

/// Tells the sizes at which a launch that is new has to be counted, to be added
/// to the others of its function.
class FunctionSizes {
public:
  FunctionSizes(const Baseline &Before, llvm::StringRef GpuName);

  /// Its name stands for it in Survey::Pinned. Nothing if it has no host
  /// variable that the baseline knows.
  std::optional<Launch> pinOf(const KernelReport &Kernel,
                              const LaunchReport &Added) const;

private:
  std::map<std::pair<std::string, std::string>, std::map<std::string, Scalar>>
      Variables;
};

} // namespace roofline

#endif
