#ifndef ROOFLINE_MODEL_GATE_GATEREPORT_H
#define ROOFLINE_MODEL_GATE_GATEREPORT_H

#include "model/report/MultiGpuReport.h"

namespace roofline {

/// The part of a project that a run of `roofline check` analysed.
struct SurveyScope {
  /// The files, and whether the project has no others.
  std::vector<std::string> Files;
  bool IsWhole = false;
  /// For each of the Files, a digest of its flags.
  std::vector<std::string> FlagDigests;
  /// From 1; 0 for a run that is no shard.
  int64_t Shard = 0, Shards = 0;
};

/// What the gate judges: a project's kernels, with paths from its root.
struct Survey : StaticReport {
  SurveyScope Scope;
  /// By GPU, place and symbol: a kernel's launches that have changed, counted
  /// again at the baseline's sizes. Each has the name of its LaunchPair::Pin.
  std::map<std::tuple<std::string, Location, std::string>,
           std::vector<LaunchReport>>
      Pinned;
  /// See LostBudgets.h.
  std::vector<Finding> LostBudgets;

  llvm::ArrayRef<LaunchReport> pinned(const std::string &GpuName,
                                      const KernelInfo &Kernel) const {
    auto Found = Pinned.find({GpuName, Kernel.Where, Kernel.Symbol});
    if (Found == Pinned.end())
      return {};
    return Found->second;
  }
};

/// How much of a project a check speaks for, in kernels.
struct Coverage {
  /// Those with a launch that was counted whole, and of them those that have
  /// only guessed sizes.
  int64_t Judged = 0, Guessed = 0;
  int64_t Unknown = 0;
  /// By name: those of libraries, and those that the settings exclude.
  int64_t Skipped = 0;
  int64_t LaunchesLeftOut = 0;
};

/// On the first GPU.
Coverage coverageOf(const Survey &Seen);

enum class Severity : uint8_t { Failure, Warning, Notice, Accepted };
inline constexpr std::array<llvm::StringRef, 4> SeverityNames{
    "failure", "warning", "notice", "accepted"};

/// Something that the gate has to say.
struct GateIssue : Finding {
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

struct GateOutcome {
  bool Passes = true;
  /// Empty if there is none.
  std::string BaselinePath;
  std::vector<GateIssue> Issues;
  std::vector<Change> Changes;
};

/// The result of `roofline check`.
struct GateReport : Survey {
  GateOutcome Outcome;
};

} // namespace roofline

#endif
