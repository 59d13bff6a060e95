#ifndef ROOFLINE_MODEL_REPORT_REPORT_H
#define ROOFLINE_MODEL_REPORT_REPORT_H

#include "model/Formula.h"
#include "model/Roofs.h"
#include "model/ScalarType.h"
#include "model/measured/Measured.h"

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
  std::optional<Measurement> Measured;

  /// The limiter, with the minimum time.
  Roof lowestRoof() const;
  /// Whether it has static counts that describe the measured calls.
  bool hasCountsOfRun() const {
    return Detail && !Roofs.empty() && !Measured->SizesUnknown;
  }
  /// Lists an assumption that all its figures rest on.
  void doubt(Assumption Guess);
};

/// A launch whose figures are all unknown.
LaunchReport uncountedLaunch(Launch Call, const std::string &Reason);

/// A scalar among a kernel's parameters, for the shim to record.
struct Parameter {
  std::string Name;
  ScalarType Type = ScalarType::Signed;
  int64_t Bytes = 0;
  /// Its parameter and its offset in that; and its offset when all are packed.
  int64_t Index = 0, Offset = 0, PackedOffset = 0;
  bool DecidesCounts = false;
};

/// An `ignore` in a comment or in the settings.
struct Suppression {
  std::string Rule;
  Location Where;
  std::string Reason;
  /// Whether it silenced a finding of this kernel.
  bool IsUsed = false;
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
  /// Over all its calls, also those of launches that are not listed.
  std::optional<Measurement> Measured;
  std::vector<Suppression> Suppressions;
  /// For `roofline check`: launches that have changed, counted again at the
  /// baseline's sizes. Each has the name of the baseline's launch.
  std::vector<LaunchReport> Pinned;

  /// The display name, without template arguments if they run long.
  std::string shortName() const;
};

enum class Severity : uint8_t { Failure, Warning, Notice, Accepted };
inline constexpr std::array<llvm::StringRef, 4> SeverityNames{
    "failure", "warning", "notice", "accepted"};

/// Something that the gate has to say.
struct Issue : Finding {
  Severity Level = Severity::Notice;
  /// The kernel's display name and the GPU; empty if it is about neither.
  std::string Kernel, GpuName;
  /// Stays the same when lines move.
  std::string Fingerprint;
};

/// A figure that has moved past the tolerance. An unknown one has no value.
struct Change {
  std::string Kernel, GpuName, Launch, Figure;
  std::optional<double> Before, After;
  bool Fails = false;
};

/// The outcome of `roofline check`.
struct GateResult {
  bool Passes = true;
  /// Empty if there is none.
  std::string BaselinePath;
  /// The files that were analysed, and whether the project has no others.
  std::vector<std::string> Files;
  bool IsWhole = false;
  /// For each of the Files, a digest of its flags.
  std::vector<std::string> FlagDigests;
  /// From 1; 0 for a run that is no shard.
  int64_t Shard = 0, Shards = 0;
  std::vector<Issue> Issues;
  std::vector<Change> Changes;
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
  /// What the figures lack, where that is no failure.
  std::vector<Note> Warnings;
  /// The same files for the further GPUs of a comparison.
  std::vector<Report> OtherGpus;
  std::optional<GateResult> Gate;
};

/// Whether it comes from a trace or a profile. Each launch then has Measured.
bool isMeasured(const Report &R);

/// "n = 4096, k = 3 (assumed)": the integer arguments, or else the grid.
std::string describeSizes(const Launch &Call);

/// Takes the messages out of \p Wrong. Those with no place get \p Fallback.
void appendProblems(llvm::Error Wrong, std::vector<Note> &Problems,
                    const Location &Fallback = {});

} // namespace roofline

#endif
