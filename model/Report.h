#ifndef ROOFLINE_MODEL_REPORT_H
#define ROOFLINE_MODEL_REPORT_H

#include "model/Formula.h"
#include "model/Roofs.h"

namespace roofline {

/// A sentence about a place.
struct Note {
  Location Where;
  std::string Message;
  bool operator==(const Note &Other) const = default;
};

struct Finding {
  std::string Rule;
  Location Where;
  std::string Message;
  std::vector<Note> Notes;
  /// Together they remove the cause.
  std::vector<Fix> Fixes;
};

/// The counts when data-dependent code does the least and the most work that
/// is plausible.
struct PlausibleRange {
  Integer LeastFlops, MostFlops, LeastDramBytes, MostDramBytes;
};

struct Advice {
  /// One word, such as "fuse" or "tile".
  std::string Kind;
  std::string Message;
};

struct LaunchReport {
  Launch Call;
  Counts Work;
  Verdict Result;
  std::optional<PlausibleRange> Plausible;
  /// Missing where the warps were not looked at.
  std::optional<Breakdown> Detail;
  /// The slowest first; empty if the bound is unknown or there is no Detail.
  std::vector<Roof> Roofs;
  std::vector<Formula> Formulas;
  std::vector<Crossover> Crossovers;
  std::vector<Advice> Advised;

  /// The limiter, with the minimum time.
  Roof lowestRoof() const;
};

struct KernelReport {
  /// Unqualified, as in the source.
  std::string Name;
  /// With namespaces and template arguments.
  std::string DisplayName;
  std::string Symbol;
  Location Where;
  /// Defined in a system header or in one of the toolkit's libraries.
  bool InLibrary = false;
  std::vector<LaunchReport> Launches;
  std::vector<Finding> Findings;

  /// The display name, without template arguments if they run long.
  std::string shortName() const;
};

struct Report {
  std::string GpuName;
  /// How the GPU was picked, if the user named none.
  std::string GpuChoice;
  std::vector<KernelReport> Kernels;
  /// The names of the kernels that were not asked for.
  std::vector<std::string> Skipped;
  /// Bad settings, bad annotations and faults of the analysis.
  std::vector<Note> Problems;
  /// The same files for the further GPUs of a comparison.
  std::vector<Report> OtherGpus;
};

/// "n = 4096, k = 3 (assumed)": the integer arguments, or else the grid.
std::string describeSizes(const Launch &Call);

/// Takes the messages out of \p Wrong. Those with no place get \p Fallback.
void appendProblems(llvm::Error Wrong, std::vector<Note> &Problems,
                    const Location &Fallback = {});

} // namespace roofline

#endif
