#ifndef ROOFLINE_MODEL_REPORT_REPORT_H
#define ROOFLINE_MODEL_REPORT_REPORT_H

// model/report holds results, and writes and reads them as JSON. A Report is
// what the sources alone tell of one GPU:
//
//   for (const KernelReport &Kernel : Result.Kernels)
//     for (const LaunchReport &Launch : Kernel.Launches)
//       outs() << Kernel.Name << " is " << nameOf(Launch.Result.Bound) << '\n';
//   writeJson(Result, outs());
//
// A command's result covers several GPUs (MultiGpuReport.h), and is static,
// measured or the gate's (AnyReport.h). The last two build on the static types.

#include "model/Formula.h"
#include "model/Roofs.h"
#include "model/program/Program.h"
#include "model/time/Prediction.h"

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
  /// The expected time over that with the cause removed, if it has a price.
  std::optional<double> SpeedUp;
  /// Whether its cause is itself a guess, as estimated registers are.
  bool RestsOnEstimate = false;
};

/// The counts when data-dependent code does the least and the most work that
/// is plausible.
struct PlausibleRange {
  Integer LeastFlops, MostFlops, LeastDramBytes, MostDramBytes;
};

/// How much of a launch was run on the processor.
struct SampleSize {
  int64_t Warps = 0, AllWarps = 0;
  /// As in sampler::Statistics.
  double Error = 0;
  bool HadData = false;
};

struct Advice {
  /// One word, such as "fuse" or "tile".
  std::string Kind;
  std::string Message;
};

/// Where some of a launch's work is hidden: the rest of it, by itself.
struct KnownPart {
  Boundedness Side = Boundedness::Memory;
  std::optional<double> Intensity;
  double MinimumSeconds = 0, ExpectedSeconds = 0;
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
  /// Missing where some of the work is not known.
  std::optional<Prediction> Predicted;
  /// Missing where the warps were not looked at.
  std::optional<Occupancy> Resident;
  /// In a recording of a program. A call after a read-back may differ from that
  /// of a real run.
  std::optional<int64_t> Calls;
  int64_t CallsAfterReadBack = 0;
  std::optional<KnownPart> Known;
  /// Missing unless some figure rests on a sample.
  std::optional<SampleSize> Sampled;

  /// The limiter, with the roof time.
  Roof lowestRoof() const;
  /// In this recording, or in one that was saved.
  std::optional<int64_t> recordedCalls() const;
  /// Of all those calls, or else of one. Zero if it has no expected time.
  double totalSeconds() const;
  /// Whether its source was counted well enough to give every roof.
  bool hasStaticRoofs() const { return Detail && !Roofs.empty(); }
  /// Lists an assumption that all its figures rest on.
  void markAssumed(Assumption Guess);
};

/// A launch whose figures are all unknown.
LaunchReport uncountedLaunch(Launch Call, const std::string &Reason);

/// An `ignore` in a comment or in the settings.
struct Suppression {
  std::string Rule;
  Location Where;
  std::string Reason;
  /// Whether it silenced a finding of this kernel.
  bool IsUsed = false;
};

/// What is said of a kernel as a whole, whichever kind its launches are.
struct KernelInfo {
  /// Of the __global__ function: unqualified, as in the source.
  std::string Name;
  /// With namespaces and template arguments. For a kernel that runs a lambda or
  /// a functor, the name and the place are those of that code.
  std::string DisplayName;
  std::string Symbol;
  Location Where;
  /// Defined in a system header or in one of the toolkit's libraries.
  bool InLibrary = false;
  std::vector<Finding> Findings;
  std::vector<Suppression> Suppressions;
  /// Set if the display name runs long, or is also another's. See Labels.h.
  std::string Label;
  /// What else settings and flags may call it, the least specific first.
  std::vector<std::string> Aliases;
  /// For a lambda or a functor, what it holds: "(a, b, n)".
  std::string Captures;
  /// The distinct launches in the source that were too many to count.
  int64_t LaunchesLeftOut = 0;

  /// What people are shown.
  std::string shortName() const;
  /// All that settings and flags may call it, the least specific first.
  std::vector<std::string> names() const;
};

struct KernelReport : KernelInfo {
  std::vector<LaunchReport> Launches;
};

/// What a report says of its inputs rather than of a kernel.
struct Messages {
  /// Bad settings, bad annotations and faults of the analysis.
  std::vector<Note> Problems;
  /// What the figures lack, where that is no failure.
  std::vector<Note> Warnings;

  /// Adds those of \p Other that are not here yet.
  void merge(const Messages &Other);
};

template <typename KernelT> struct GpuKernels {
  std::string GpuName;
  /// How the GPU was picked, if the user named none.
  std::string GpuChoice;
  std::vector<KernelT> Kernels;
  /// The names of the kernels that were not asked for.
  std::vector<std::string> Skipped;
  /// If the kernels are those of a recording.
  std::optional<Program> Predicted;
};

template <typename KernelT> struct GpuReport : GpuKernels<KernelT>, Messages {};

/// The static result for one GPU.
using Report = GpuReport<KernelReport>;

/// "n = 4096; assuming k = 3": the integer arguments, or else the grid.
std::string describeSizes(const Launch &Call);

/// Takes the messages out of \p Wrong. Those with no place get \p Fallback.
void appendProblems(llvm::Error Wrong, std::vector<Note> &Problems,
                    const Location &Fallback = {});

/// Whether guessed sizes may be why a launch does nothing.
bool isIdleByGuess(const LaunchReport &Report);

} // namespace roofline

#endif
