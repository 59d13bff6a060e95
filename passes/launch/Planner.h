#ifndef ROOFLINE_PASSES_LAUNCH_PLANNER_H
#define ROOFLINE_PASSES_LAUNCH_PLANNER_H

#include "passes/Guesses.h"
#include "passes/launch/FastDivisors.h"
#include "passes/launch/GridFit.h"
#include "passes/launch/Roles.h"

#include "llvm/ADT/MapVector.h"

namespace roofline {

/// Values for the sizes that nobody gave.
struct Sizing {
  /// For every extent.
  int64_t Scale = 1;
  int64_t Repeats = guess::Repeats;
  /// Whether an unknown takes the value that the program starts it with.
  bool UsesDefaults = true;
};

struct HostGuess {
  Role As = Role::None;
  int64_t Value = 0;
};

/// Turns a plan into launches, one for each sizing.
class Planner {
public:
  /// \p Offsets is Distance or Start: what to take for a value that is added to
  /// an index.
  Planner(const KernelModel &Kernel, const LaunchPlan &Plan, const Gpu &On,
          Role Offsets);

  /// Says if a value that the user gave does not fit its argument.
  llvm::Error check() const;
  /// The largest power of two that keeps every array at about 64 MB.
  int64_t largeScale(bool UsesDefaults) const;
  /// Nothing if these sizes cannot be launched.
  std::optional<Launch> launch(const Sizing &With) const;
  /// The arguments that hold an unknown of this role.
  std::vector<std::string> unknownArguments(Role Wanted) const;
  bool hasUnknown(Role Wanted) const;
  bool hasDefaults() const;
  /// What this kernel alone would take for the host variables that nobody gave.
  std::map<std::string, HostGuess> guesses() const;
  /// Whether a given grid has settled every size that nobody gave.
  bool isSolved() const { return HasSolved && Unknowns.empty(); }
  /// The plan with what the user gave in it, and the host variables that
  /// follow.
  const LaunchPlan &plan() const { return Plan; }
  const SizeBindings &given() const { return Given; }
  /// Whether the site's grid was written for other values than the user's.
  bool hasStaleGrid() const { return GridIsStale; }

private:
  std::optional<Launch> makeLaunch(const Sizing &With) const;
  void bindHostValues();
  void bindGiven();
  void overrule(const Size &AtSite, const Scalar &Given);
  void solve(const Size &AtSite, int64_t Extent);
  void loosenGrid();

  // Unknowns.cpp
  void assignRoles(Role Offsets);
  void claim(const Size &Root, Role As, unsigned Degree = 1);
  std::vector<FastDivisor> takeOpenDivisors();
  void tieToDivisor(const FastDivisor &Open);
  void claimGrid();
  void claimBlock();
  void chooseBlockSide();
  std::optional<Scalar> defaultOf(const SizeExpr &Node, Role As) const;
  SizeBindings bind(const Sizing &With) const;
  void liftOrigins(const Sizing &With, SizeBindings &Values) const;
  void fitRanges(const Sizing &With, SizeBindings &Values) const;

  bool setBlock(const SizeBindings &Values, Launch &Call) const;
  void setCluster(const SizeBindings &Values, Launch &Call) const;
  void dropUnsureMaps(Launch &Call) const;
  void keepBaselineAxes(const Launch &Call, PartialGrid &Known) const;
  bool setGrid(const SizeBindings &Values, const Sizing &With,
               Launch &Call) const;

  const KernelModel &Kernel;
  Roles Uses;
  LaunchPlan Plan;
  int64_t ResidentThreads;
  bool OnAmd;
  SizeBindings Given;
  llvm::MapVector<const SizeExpr *, Role> Unknowns;
  /// Of the extents that span no side of the problem, or several. See Mesh.h.
  llvm::DenseMap<const SizeExpr *, unsigned> Degrees;
  /// The extents that are an upper bound less a lower one.
  std::vector<Size> Ranges;
  /// The unknowns that the host takes off another size.
  llvm::DenseSet<const SizeExpr *> Subtracted;
  /// Fitting a grid takes a symbolic execution, and the same sizes come up
  /// several times.
  mutable std::map<std::tuple<int64_t, int64_t, bool>, std::optional<Launch>>
      Launches;
  /// For an unknown dimension of the block.
  int64_t BlockSide = 1;
  /// The block's defaults are all 1, which the program is sure to overwrite.
  bool BlockIsPlaceholder = false;
  bool GridIsStale = false;
  /// The constants of the site that the user's values replace.
  LaunchShape Replaced;
  /// The axes of a stale grid that may have been sized for those.
  llvm::SmallVector<unsigned, 3> StaleAxes;
  bool HasSolved = false;
};

} // namespace roofline

#endif
