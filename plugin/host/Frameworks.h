#ifndef ROOFLINE_PLUGIN_HOST_FRAMEWORKS_H
#define ROOFLINE_PLUGIN_HOST_FRAMEWORKS_H

// The launch conventions of Kokkos, RAJA, AMReX and Thrust, from the table in
// Frameworks.def. LibraryLaunches.h finds the user's calls that they apply to.

#include "passes/Analysis.h"
#include "passes/launch/LaunchPlan.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace roofline {

/// A function of a library that launches a kernel for its caller.
struct EntryPoint {
  enum RangeForm : uint8_t { First, Iterators, Counted };

  llvm::StringRef Namespace, Function;
  RangeForm Range;
  bool IsShownAlone;
};

/// Null for any other function.
const EntryPoint *entryPointOf(const clang::FunctionDecl &Function);

/// The indices that a library calls the user's code with.
struct IndexRange {
  static constexpr size_t MostAxes = 6;

  std::array<Size, MostAxes> Lower, Upper;
  /// These are null where the library chooses.
  std::array<Size, MostAxes> Tile;
  Size TeamSize, VectorSize;
  /// Whether the last axis is the fastest.
  bool IsRowMajor = false;
};

/// How one of a library's kernels is launched.
struct Convention {
  enum Layout : uint8_t { AlongX, AlongY, Tiles, TileLoop, Teams, TeamLoop };

  llvm::StringRef Library, Name, Input;
  Layout How;
  int64_t Block, Items, BlocksPerSm;

  /// The dimensions of its range.
  size_t rankOf(llvm::ArrayRef<KernelInput> Inputs) const;

  /// With the grid, the block and the library's own inputs. \p LaunchBound is 0
  /// if the kernel has none.
  LaunchPlan plan(const IndexRange &Range, llvm::ArrayRef<KernelInput> Inputs,
                  int64_t LaunchBound) const;
};

/// Null if the table has none.
const Convention *conventionOf(const clang::FunctionDecl &Kernel,
                               llvm::ArrayRef<KernelInput> Inputs);

} // namespace roofline

#endif
